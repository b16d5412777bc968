import { EventStreamCodec } from '@smithy/eventstream-codec';

import { listOf, SIGNATURE, USAGE, type Answer, type MockFormat } from './turn';

const codec = new EventStreamCodec(
	(bytes) => Buffer.from(bytes as Uint8Array).toString(),
	(text) => Buffer.from(text),
);

function eventOf(type: string, payload: object): Buffer {
	const header = (value: string) => ({ type: 'string' as const, value });
	const headers = {
		':event-type': header(type),
		':content-type': header('application/json'),
		':message-type': header('event'),
	};
	return Buffer.from(codec.encode({ headers, body: Buffer.from(JSON.stringify(payload)) }));
}

const metadata = {
	usage: { inputTokens: USAGE.input, outputTokens: USAGE.output, totalTokens: USAGE.total },
	metrics: { latencyMs: 1 },
};
const stopReason = ({ calls }: Answer) => (calls.length ? 'tool_use' : 'end_turn');

export const bedrock: MockFormat = {
	route: /\/converse(-stream)?$/,
	streamType: 'application/vnd.amazon.eventstream',
	isStreamed: (path) => path.endsWith('-stream'),

	toolResults: (body) =>
		listOf(body.messages)
			.flatMap((message) => listOf(message.content))
			.flatMap((block) => (block.toolResult ? [block.toolResult.content] : [])),

	buffered(answer) {
		const { thinking, text, calls } = answer;
		const reasoningText = { text: thinking, signature: SIGNATURE };
		const content = [
			...(thinking ? [{ reasoningContent: { reasoningText } }] : []),
			...(text === undefined ? [] : [{ text }]),
			...calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
		];
		const output = { message: { role: 'assistant', content } };
		return { output, stopReason: stopReason(answer), ...metadata };
	},

	streamed(answer) {
		const { thinking, text, calls, deltas } = answer;
		const reasoning = [{ text: thinking }, { signature: SIGNATURE }];
		const blocks: Array<{ start?: object; pieces: object[] }> = [
			...(thinking
				? [{ pieces: reasoning.map((reasoningContent) => ({ reasoningContent })) }]
				: []),
			...(text ? [{ pieces: deltas(text).map((piece) => ({ text: piece })) }] : []),
			...calls.map(({ id, name, json }) => ({
				start: { toolUse: { toolUseId: id, name } },
				pieces: deltas(json).map((input) => ({ toolUse: { input } })),
			})),
		];
		return [
			eventOf('messageStart', { role: 'assistant' }),
			...blocks.flatMap(({ start, pieces }, contentBlockIndex) => [
				...(start ? [eventOf('contentBlockStart', { contentBlockIndex, start })] : []),
				...pieces.map((delta) => eventOf('contentBlockDelta', { contentBlockIndex, delta })),
				eventOf('contentBlockStop', { contentBlockIndex }),
			]),
			eventOf('messageStop', { stopReason: stopReason(answer) }),
			eventOf('metadata', metadata),
		];
	},
};
