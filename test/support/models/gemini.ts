import { listOf, SIGNATURE, USAGE, type Answer, type MockFormat } from './turn';

const usageMetadata = {
	promptTokenCount: USAGE.input,
	candidatesTokenCount: USAGE.output,
	totalTokenCount: USAGE.total,
};

// Among parallel calls, only the first carries the signature.
const callParts = ({ calls, thinking }: Answer) =>
	calls.map(({ name, args }, index) => ({
		functionCall: { name, args },
		...(thinking && index === 0 && { thoughtSignature: SIGNATURE }),
	}));

const thoughtParts = ({ thinking }: Answer) =>
	thinking ? [{ text: thinking, thought: true }] : [];

const responseOf = (answer: Answer, parts: object[], isLast: boolean) => ({
	candidates: [
		{ content: { role: 'model', parts }, index: 0, ...(isLast && { finishReason: 'STOP' }) },
	],
	...(isLast && { usageMetadata }),
	responseId: `gen-${answer.serial}`,
});

export const gemini: MockFormat = {
	route: /:(generateContent|streamGenerateContent)$/,
	isStreamed: (path) => path.includes('alt=sse'),

	toolResults: (body) =>
		listOf(body.contents)
			.flatMap((content) => listOf(content.parts))
			.flatMap((part) => part.functionResponse?.response ?? []),

	buffered(answer) {
		const text = answer.text === undefined ? [] : [{ text: answer.text }];
		return responseOf(answer, [...thoughtParts(answer), ...text, ...callParts(answer)], true);
	},

	streamed(answer) {
		const texts = answer.deltas(answer.text ?? '').map((text) => ({ text }));
		const groups: object[][] = [...thoughtParts(answer), ...texts].map((part) => [part]);
		if (answer.calls.length) groups.push(callParts(answer));
		return groups.map((parts, index) => {
			const response = responseOf(answer, parts, index === groups.length - 1);
			return `data: ${JSON.stringify(response)}\r\n\r\n`;
		});
	},
};
