import { dataFrame, listOf, USAGE, type Answer, type MockFormat } from './turn';

const usage = {
	prompt_tokens: USAGE.input,
	completion_tokens: USAGE.output,
	total_tokens: USAGE.total,
};
const head = ({ serial, model }: Answer) => ({
	id: `chatcmpl-${serial}`,
	created: 1_800_000_000,
	model,
});
const finishReason = ({ calls }: Answer) => (calls.length ? 'tool_calls' : 'stop');

export const openAiChat: MockFormat = {
	route: /\/chat\/completions$/,

	toolResults: (body) =>
		listOf(body.messages)
			.filter((message) => message.role === 'tool')
			.map((message) => message.content),

	buffered(answer) {
		const calls = answer.calls.map(({ id, name, json }) => ({
			id,
			type: 'function',
			function: { name, arguments: json },
		}));
		const message = {
			role: 'assistant',
			content: answer.text ?? null,
			refusal: null,
			...(calls.length && { tool_calls: calls }),
		};
		return {
			...head(answer),
			object: 'chat.completion',
			choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(answer) }],
			usage,
		};
	},

	streamed(answer, body) {
		const base = { ...head(answer), object: 'chat.completion.chunk' };
		const deltas: object[] = [
			...answer.deltas(answer.text ?? '').map((content) => ({ content })),
			...answer.calls.flatMap(({ id, name, json }, index) => [
				{ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
				...answer
					.deltas(json)
					.map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
			]),
		];
		// As OpenAI does, a reply of calls only gives the role along with its first call.
		if (answer.text || !deltas.length) deltas.unshift({ role: 'assistant', content: '' });
		else deltas[0] = { role: 'assistant', content: null, ...deltas[0] };

		const chunks = [
			...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
			{ choices: [{ index: 0, delta: {}, finish_reason: finishReason(answer) }] },
			...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
		];
		return [...chunks.map((chunk) => dataFrame({ ...base, ...chunk })), 'data: [DONE]\n\n'];
	},
};
