import { randomBytes } from 'node:crypto';

import type { Json, JsonObject } from '../../common/json';
import { callAt, freeTextCall, unreadableCall, type WireCall } from '../reply-editor';
import { objectsOf, stringOf } from '../wire/json';

const REFUSAL_ID = 'msg_a2afw';

/** For each call that the client runs: the field that says what to do, and the tool if unnamed. */
const CALL_TYPES = new Map<Json | undefined, { field: string; tool?: string }>([
	['function_call', { field: 'arguments' }],
	['custom_tool_call', { field: 'input' }],
	['local_shell_call', { field: 'action', tool: 'local_shell' }],
	['shell_call', { field: 'action', tool: 'shell' }],
	['apply_patch_call', { field: 'operation', tool: 'apply_patch' }],
	['computer_call', { field: 'action', tool: 'computer' }],
	['tool_search_call', { field: 'arguments', tool: 'tool_search' }],
	['mcp_approval_request', { field: 'arguments' }],
]);

// Words, and tools that have run at the provider by the time we see them.
const NOT_CALLS = new Set<Json | undefined>([
	'message',
	'reasoning',
	'compaction',
	'program',
	'additional_tools',
	'web_search_call',
	'file_search_call',
	'code_interpreter_call',
	'image_generation_call',
	'mcp_call',
	'mcp_list_tools',
	'mcp_approval_response',
]);

export function isResult({ type }: JsonObject): boolean {
	return stringOf(type).endsWith('_output');
}

/** An item of a type that we do not know counts as a call, and is refused. */
export function isCall(item: JsonObject): boolean {
	if (item.type === 'tool_search_call' && item.execution === 'server') return false;
	return !NOT_CALLS.has(item.type) && !isResult(item);
}

export function toolOf(item: JsonObject): string {
	return CALL_TYPES.get(item.type)?.tool ?? stringOf(item.name ?? item.type);
}

export function fieldOf(item: JsonObject): string | undefined {
	return item.type === 'computer_call' && item.actions
		? 'actions'
		: CALL_TYPES.get(item.type)?.field;
}

export function readCall(item: JsonObject): WireCall {
	const field = fieldOf(item);
	if (!field || item.status === 'incomplete') return unreadableCall(toolOf(item));
	return item.type === 'custom_tool_call' ? freeTextCall(item) : callAt(item, field, toolOf(item));
}

export function refusalItem(text: string): JsonObject {
	return {
		id: REFUSAL_ID + randomBytes(12).toString('hex'),
		type: 'message',
		role: 'assistant',
		status: 'completed',
		content: [{ type: 'output_text', text, annotations: [] }],
	};
}

/** The result that a provider which keeps the history waits for. A screenshot cannot be given. */
export function refusedResults(call: JsonObject, refusal: string): JsonObject[] {
	const output = refusal.trim();
	const result = { type: `${stringOf(call.type)}_output`, call_id: call.call_id, output };
	switch (call.type) {
		case 'function_call':
		case 'custom_tool_call':
			return [result];
		case 'local_shell_call':
			return [{ ...result, id: call.call_id }];
		case 'apply_patch_call':
			return [{ ...result, status: 'failed' }];
		case 'shell_call':
			return [
				{
					...result,
					output: [{ stdout: '', stderr: output, outcome: { type: 'exit', exit_code: 1 } }],
				},
			];
		case 'mcp_approval_request':
			return [
				{
					type: 'mcp_approval_response',
					approval_request_id: call.id,
					approve: false,
					reason: output,
				},
			];
		default:
			return [];
	}
}

/**
 * The provider knows no item by the id of a refusal, and rejects a reasoning item that comes back
 * without what followed it. Undefined if the input holds no refusal.
 */
export function withoutRefusalIds(input: Json | undefined): JsonObject[] | undefined {
	const items = objectsOf(input);
	const isRefusal = (item?: JsonObject): boolean => stringOf(item?.id).startsWith(REFUSAL_ID);
	if (!items.some(isRefusal)) return undefined;

	const isOrphan = (item: JsonObject, index: number): boolean => {
		if (item.type !== 'reasoning' || !isRefusal(items[index + 1])) return false;
		let next = index + 1;
		while (isRefusal(items[next])) next++;
		return !CALL_TYPES.has(items[next]?.type);
	};
	const kept = items.filter(
		(item, index) => !isOrphan(item, index) && !(isRefusal(item) && !item.content),
	);
	for (const item of kept) if (isRefusal(item)) delete item.id;
	return kept;
}
