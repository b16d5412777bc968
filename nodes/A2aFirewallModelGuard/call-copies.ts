import type { AIMessage, BaseMessage, ToolCall } from '@langchain/core/messages';

export type Block = { type?: string; [field: string]: unknown };
type Kwargs = BaseMessage['additional_kwargs'];

// LangChain keeps a message's calls in `tool_calls`, and again in each provider's own shapes.
const CALL_BLOCKS = new Set([
	'tool_use',
	'tool_call',
	'tool_call_chunk',
	'invalid_tool_call',
	'functionCall',
]);

function isCallBlock(block: Block): boolean {
	return CALL_BLOCKS.has(block.type ?? '') || 'functionCall' in block;
}

/** Tells the blocks that hold a call, or a streamed piece of one. Use one for each message. */
export function callBlockFinder(): (block: Block) => boolean {
	const indexes = new Set<unknown>();
	return (block) => {
		if (!isCallBlock(block)) return block.type === 'input_json_delta' && indexes.has(block.index);
		indexes.add(block.index);
		return true;
	};
}

/** After signed reasoning, n8n keeps a call as a content block only. */
export function callsOf({ tool_calls: calls = [], content }: AIMessage): ToolCall[] {
	const blocks = (Array.isArray(content) ? content : []) as Block[];
	const unlisted = blocks
		.filter(({ type, id }) => type === 'tool_use' && !calls.some((call) => call.id === id))
		.map(({ id, name, input }) => ({ type: 'tool_call', id, name, args: input || {} }) as ToolCall);
	return [...calls, ...unlisted];
}

export function withoutCopies(kwargs: Kwargs): Kwargs {
	return omit(kwargs, ['tool_calls', 'function_call', 'parsed']);
}

/** The Responses API's raw `output` would be sent again in place of the message. */
export function withoutRawOutput<Metadata extends object>(metadata: Metadata): Metadata {
	return omit(metadata, ['output', 'output_text', 'output_parsed']);
}

/** The copy in `additional_kwargs`, which some providers send, made to say what `calls` say. */
export function copyOfCalls(kwargs: Kwargs, calls: ToolCall[]): Kwargs {
	const copies = (kwargs.tool_calls ?? []).flatMap((copy) => {
		const call = calls.find(({ id }) => id === copy.id);
		if (!call) return [];
		if (!copy.function) return [{ ...copy, args: call.args }];
		return [{ ...copy, function: { name: call.name, arguments: JSON.stringify(call.args) } }];
	});
	return copies.length > 0 ? { tool_calls: copies } : {};
}

function omit<Fields extends object>(fields: Fields, names: string[]): Fields {
	if (!names.some((name) => name in fields)) return fields;
	return Object.fromEntries(
		Object.entries(fields).filter(([name]) => !names.includes(name)),
	) as Fields;
}
