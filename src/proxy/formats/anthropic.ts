import type { Json, JsonObject } from '../../common/json';
import { callAt, type ReplyEditor } from '../reply-editor';
import { roleOf, type RequestEditor } from '../request-editor';
import type { Frame } from '../wire/framing';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import { CallQueue } from './call-queue';
import type { Format, ReplyFilter } from './format';

// These have run at the provider by the time we see them.
const HOSTED_CALLS = new Set<Json>(['server_tool_use', 'mcp_tool_use']);

function isCall({ type }: JsonObject): boolean {
	return stringOf(type).endsWith('tool_use') && !HOSTED_CALLS.has(type);
}

/** Documents and search results are other people's words, as a tool's result is. */
function collectQuoted(block: JsonObject, request: RequestEditor, tool: string | undefined): void {
	const source = objectOf(block.source);
	if (source.type === 'text') request.text(source, 'data', 'tool', tool);
	request.text(source, 'content', 'tool', tool);
}

function collect(body: JsonObject, request: RequestEditor): void {
	const tools = new Map<Json | undefined, string>();
	request.text(body, 'system', 'system');
	for (const message of request.objects(body, 'messages')) {
		const role = roleOf(message);
		for (const block of request.objects(message, 'content', role)) {
			if (isCall(block)) {
				tools.set(block.id, stringOf(block.name));
				request.callArguments(block, 'input', stringOf(block.name));
			} else if (typeof block.text === 'string') {
				request.text(block, 'text', role);
			} else if (role !== 'assistant') {
				const tool = tools.get(block.tool_use_id) ?? stringOf(block.type);
				for (const key of ['title', 'context', 'content']) request.result(block, key, tool);
				for (const part of [block, ...objectsOf(block.content)]) collectQuoted(part, request, tool);
			}
		}
	}
}

interface HeldCall {
	index: Json;
	block: JsonObject;
	json: string;
}

function frameOf(type: string, fields: JsonObject): Frame {
	return { event: type, data: { type, ...fields } };
}

function blockFrames(index: Json, start: JsonObject, delta: JsonObject): Frame[] {
	return [
		frameOf('content_block_start', { index, content_block: start }),
		frameOf('content_block_delta', { index, delta }),
		frameOf('content_block_stop', { index }),
	];
}

class AnthropicReply implements ReplyFilter {
	private readonly queue = new CallQueue<HeldCall>((calls) => this.settle(calls));
	private hasCall = false;

	constructor(private readonly editor: ReplyEditor) {}

	async whole(message: JsonObject): Promise<void> {
		const blocks = objectsOf(message.content);
		for (const block of blocks) this.editor.restore(block, 'text');
		const calls = blocks.filter(isCall);
		if (!calls.length) return;
		const refusals = await this.editor.judge(calls.map((call) => callAt(call, 'input', call.name)));
		message.content = blocks.map((block) => {
			const text = refusals[calls.indexOf(block)];
			return text ? { type: 'text', text } : block;
		});
		this.hasCall ||= refusals.includes(undefined);
		this.correctStopReason(message);
	}

	async push(frame: Frame): Promise<Frame[]> {
		const { type, index } = frame.data;
		if (type === 'ping') return [frame];
		if (type === 'error') return this.queue.abandon(frame);
		const block = objectOf(frame.data.content_block);
		if (isCall(block)) {
			this.queue.hold(index, { index, block, json: '' });
			return [];
		}
		const call = this.queue.held(index);
		if (!call) return this.queue.pass(() => this.edit(frame));
		if (type === 'content_block_stop') this.queue.close(index);
		call.json += stringOf(objectOf(frame.data.delta).partial_json);
		return [];
	}

	end(): Frame[] {
		return this.queue.end();
	}

	private async edit(frame: Frame): Promise<Frame[]> {
		const { type, index, message } = frame.data;
		const content = objectOf(frame.data.delta ?? frame.data.content_block);
		this.editor.restorePiece(content, 'text', index);
		// A reply that goes on with the model's own program has its calls here already.
		if (message) await this.whole(objectOf(message));
		if (type === 'message_delta') this.correctStopReason(content);
		const text = type === 'content_block_stop' && this.editor.rest(index);
		if (!text) return [frame];
		return [frameOf('content_block_delta', { index, delta: { type: 'text_delta', text } }), frame];
	}

	private async settle(calls: HeldCall[]): Promise<Frame[][]> {
		const inputs = calls.map(({ block, json }) => ({
			json: json || JSON.stringify(block.input ?? {}),
		}));
		const refusals = await this.editor.judge(
			calls.map(({ block }, at) => callAt(inputs[at], 'json', block.name)),
		);
		this.hasCall ||= refusals.includes(undefined);
		return calls.map(({ index, block }, at) => {
			const text = refusals[at];
			if (text) return blockFrames(index, { type: 'text', text: '' }, { type: 'text_delta', text });
			const delta = { type: 'input_json_delta', partial_json: inputs[at].json };
			return blockFrames(index, { ...block, input: {} }, delta);
		});
	}

	private correctStopReason(holder: JsonObject): void {
		if (holder.stop_reason === 'tool_use' && !this.hasCall) holder.stop_reason = 'end_turn';
	}
}

export const anthropic: Format = { collect, replies: (editor) => new AnthropicReply(editor) };
