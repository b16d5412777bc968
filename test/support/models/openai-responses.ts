import {
	listOf,
	namedFrame,
	SIGNATURE,
	USAGE,
	type Answer,
	type MockFormat,
	type Wire,
} from './turn';

function outputOf({ serial, thinking, text, calls }: Answer): Wire[] {
	const reasoning = {
		id: `rs_${serial}`,
		type: 'reasoning',
		summary: [{ type: 'summary_text', text: thinking }],
		encrypted_content: SIGNATURE,
	};
	const message = {
		id: `msg_${serial}`,
		type: 'message',
		role: 'assistant',
		status: 'completed',
		content: [{ type: 'output_text', text, annotations: [], logprobs: [] }],
	};
	return [
		...(thinking ? [reasoning] : []),
		...(text === undefined ? [] : [message]),
		...calls.map(({ id, name, json }) => ({
			id: `fc_${id}`,
			type: 'function_call',
			status: 'completed',
			call_id: id,
			name,
			arguments: json,
		})),
	];
}

function responseOf(answer: Answer, output = outputOf(answer)): object {
	return {
		id: `resp_${answer.serial}`,
		object: 'response',
		created_at: 1_800_000_000,
		status: 'completed',
		error: null,
		incomplete_details: null,
		model: answer.model,
		output,
		usage: {
			input_tokens: USAGE.input,
			input_tokens_details: { cached_tokens: 0 },
			output_tokens: USAGE.output,
			output_tokens_details: { reasoning_tokens: 0 },
			total_tokens: USAGE.total,
		},
	};
}

function itemEvents(item: Wire, answer: Answer): Wire[] {
	const added = (start: object) => ({ type: 'output_item.added', item: { ...item, ...start } });
	const at = { item_id: item.id };
	if (item.type === 'reasoning') return [added({})];
	if (item.type === 'function_call') {
		return [
			added({ status: 'in_progress', arguments: '' }),
			...answer
				.deltas(item.arguments)
				.map((delta) => ({ type: 'function_call_arguments.delta', ...at, delta })),
			{ type: 'function_call_arguments.done', ...at, name: item.name, arguments: item.arguments },
		];
	}
	const [part] = item.content;
	const inPart = { ...at, content_index: 0 };
	return [
		added({ status: 'in_progress', content: [] }),
		{ type: 'content_part.added', ...inPart, part: { ...part, text: '' } },
		...answer.deltas(part.text).map((delta) => ({ type: 'output_text.delta', ...inPart, delta })),
		{ type: 'output_text.done', ...inPart, text: part.text },
		{ type: 'content_part.done', ...inPart, part },
	];
}

/** The stream of a response with these output items. */
function responseFrames(answer: Answer, output: Wire[]): string[] {
	const started = { ...responseOf(answer, []), status: 'in_progress', usage: null };
	return [
		{ type: 'created', response: started },
		{ type: 'in_progress', response: started },
		...output.flatMap((item, index) =>
			[...itemEvents(item, answer), { type: 'output_item.done', item }].map((event) => ({
				...event,
				output_index: index,
			})),
		),
		{ type: 'completed', response: responseOf(answer, output) },
	].map((event, index) =>
		namedFrame({ ...event, type: `response.${event.type}`, sequence_number: index }),
	);
}

export const openAiResponses: MockFormat = {
	route: /\/responses$/,
	toolResults: (body) =>
		listOf(body.input)
			.filter((item) => item.type === 'function_call_output')
			.map((item) => item.output),
	buffered: (answer) => responseOf(answer),
	streamed: (answer) => responseFrames(answer, outputOf(answer)),
};
