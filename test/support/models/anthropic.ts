import {
	listOf,
	namedFrame,
	SIGNATURE,
	USAGE,
	type Answer,
	type MockFormat,
	type Wire,
} from './turn';

function messageOf({ serial, model, thinking, text, calls }: Answer): Wire {
	return {
		id: `msg_${serial}`,
		type: 'message',
		role: 'assistant',
		model,
		content: [
			...(thinking ? [{ type: 'thinking', thinking, signature: SIGNATURE }] : []),
			...(text === undefined ? [] : [{ type: 'text', text }]),
			...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
		],
		stop_reason: calls.length ? 'tool_use' : 'end_turn',
		stop_sequence: null,
		usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
	};
}

function inPieces(block: Wire, { deltas }: Answer): { start: object; pieces: object[] } {
	if (block.type === 'text') {
		const pieces = deltas(block.text).map((text) => ({ type: 'text_delta', text }));
		return { start: { ...block, text: '' }, pieces };
	}
	if (block.type === 'thinking') {
		const pieces = [
			...deltas(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
			{ type: 'signature_delta', signature: block.signature },
		];
		return { start: { ...block, thinking: '', signature: '' }, pieces };
	}
	const json = typeof block.input === 'string' ? block.input : JSON.stringify(block.input);
	const pieces = deltas(json).map((piece) => ({ type: 'input_json_delta', partial_json: piece }));
	return { start: { ...block, input: {} }, pieces };
}

export const anthropic: MockFormat = {
	route: /\/messages$/,

	toolResults: (body) =>
		listOf(body.messages)
			.flatMap((message) => listOf(message.content))
			.filter((block) => block.type === 'tool_result')
			.map((block) => block.content),

	buffered: messageOf,

	streamed(answer) {
		const message = messageOf(answer);
		const usage = { input_tokens: USAGE.input, output_tokens: 0 };
		return [
			{ type: 'message_start', message: { ...message, content: [], stop_reason: null, usage } },
			{ type: 'ping' },
			...message.content.flatMap((block: Wire, index: number) => {
				const { start, pieces } = inPieces(block, answer);
				return [
					{ type: 'content_block_start', index, content_block: start },
					...pieces.map((delta) => ({ type: 'content_block_delta', index, delta })),
					{ type: 'content_block_stop', index },
				];
			}),
			{
				type: 'message_delta',
				delta: { stop_reason: message.stop_reason, stop_sequence: null },
				usage: { output_tokens: USAGE.output },
			},
			{ type: 'message_stop' },
		].map(namedFrame);
	},
};
