import { listOf, USAGE, type Answer, type MockFormat } from './turn';

const ending = {
	done: true,
	done_reason: 'stop',
	prompt_eval_count: USAGE.input,
	eval_count: USAGE.output,
};

const lineOf = ({ model }: Answer, message: object) => ({
	model,
	created_at: '2027-01-01T00:00:00Z',
	message: { role: 'assistant', content: '', ...message },
	done: false,
});

const callsOf = ({ calls }: Answer) =>
	calls.length
		? { tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: args } })) }
		: undefined;

export const ollama: MockFormat = {
	route: /\/api\/chat$/,
	streamType: 'application/x-ndjson',
	isStreamed: (_path, body) => body.stream !== false,

	toolResults: (body) =>
		listOf(body.messages)
			.filter((message) => message.role === 'tool')
			.map((message) => message.content),

	buffered: (answer) => ({
		...lineOf(answer, { content: answer.text ?? '', ...callsOf(answer) }),
		...ending,
	}),

	streamed(answer) {
		const calls = callsOf(answer);
		return [
			...answer.deltas(answer.text ?? '').map((content) => lineOf(answer, { content })),
			...(calls ? [lineOf(answer, calls)] : []),
			{ ...lineOf(answer, {}), ...ending },
		].map((line) => `${JSON.stringify(line)}\n`);
	},
};
