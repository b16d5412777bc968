import type { Json, JsonObject } from '../../common/json';
import { callAt, type ReplyEditor } from '../reply-editor';
import { roleOf, type RequestEditor } from '../request-editor';
import type { Frame } from '../wire/framing';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import { CallQueue } from './call-queue';
import type { Format, ReplyFilter } from './format';

/** A block's call, unless the provider has run it itself. */
function callOf({ toolUse }: JsonObject): JsonObject | undefined {
	return toolUse && objectOf(toolUse).type !== 'server_tool_use' ? objectOf(toolUse) : undefined;
}

function collectQuoted(block: JsonObject, request: RequestEditor, tool?: string): void {
	request.text(objectOf(block.document), 'source', 'tool', tool ?? 'document');
	request.text(block, 'searchResult', 'tool', tool ?? 'search_result');
}

function collect(body: JsonObject, request: RequestEditor): void {
	const tools = new Map<Json | undefined, string>();
	for (const block of request.objects(body, 'system', 'system')) {
		for (const key of ['text', 'guardContent']) request.text(block, key, 'system');
	}
	const variables = objectOf(body.promptVariables);
	for (const name of Object.keys(variables)) request.text(variables, name, 'user');

	for (const message of request.objects(body, 'messages')) {
		for (const block of request.objects(message, 'content')) {
			for (const key of ['text', 'guardContent']) request.text(block, key, roleOf(message));
			collectQuoted(block, request);
			const call = callOf(block);
			if (call) {
				tools.set(call.toolUseId, stringOf(call.name));
				request.callArguments(call, 'input', stringOf(call.name));
			}
			const result = objectOf(block.toolResult);
			const tool = tools.get(result.toolUseId);
			for (const part of objectsOf(result.content)) {
				for (const key of ['text', 'json']) request.value(part, key, 'tool', tool);
				collectQuoted(part, request, tool);
			}
		}
	}
	// Token counting wraps the same request.
	const counted = objectOf(body.input).converse;
	if (counted) collect({ ...objectOf(counted), input: null }, request);
}

interface HeldCall {
	contentBlockIndex: Json;
	toolUse: JsonObject;
	delta: { input: string };
}

function deltaFrame(contentBlockIndex: Json, delta: JsonObject): Frame {
	return { event: 'contentBlockDelta', data: { contentBlockIndex, delta } };
}

class BedrockReply implements ReplyFilter {
	private readonly queue = new CallQueue<HeldCall>((calls) => this.settle(calls));
	private hasCall = false;

	constructor(private readonly editor: ReplyEditor) {}

	async whole(body: JsonObject): Promise<void> {
		const blocks = objectsOf(objectOf(objectOf(body.output).message).content);
		for (const block of blocks) this.editor.restore(block, 'text');
		const calling = blocks.filter(callOf);
		const calls = calling.map(({ toolUse }) => objectOf(toolUse));
		const refusals = await this.editor.judge(calls.map((call) => callAt(call, 'input', call.name)));
		calling.forEach((block, at) => {
			const text = refusals[at];
			if (!text) return;
			delete block.toolUse;
			block.text = text;
		});
		this.hasCall = refusals.includes(undefined);
		this.correctStopReason(body);
	}

	async push(frame: Frame): Promise<Frame[]> {
		if (frame.isException) return this.queue.abandon(frame);
		const { contentBlockIndex, start, delta } = frame.data;
		const toolUse = callOf(objectOf(start));
		if (toolUse) {
			this.queue.hold(contentBlockIndex, { contentBlockIndex, toolUse, delta: { input: '' } });
			return [];
		}
		const call = this.queue.held(contentBlockIndex);
		if (!call) return this.queue.pass(() => this.edit(frame));
		if (frame.event === 'contentBlockStop') this.queue.close(contentBlockIndex);
		call.delta.input += stringOf(objectOf(objectOf(delta).toolUse).input);
		return [];
	}

	end(): Frame[] {
		return this.queue.end();
	}

	private edit(frame: Frame): Frame[] {
		const { contentBlockIndex, delta } = frame.data;
		if (this.editor.restorePiece(objectOf(delta), 'text', contentBlockIndex) === 'held') return [];
		this.correctStopReason(frame.data);
		const text = frame.event === 'contentBlockStop' && this.editor.rest(contentBlockIndex);
		return text ? [deltaFrame(contentBlockIndex, { text }), frame] : [frame];
	}

	private async settle(calls: HeldCall[]): Promise<Frame[][]> {
		const refusals = await this.editor.judge(
			calls.map(({ delta, toolUse }) => callAt(delta, 'input', toolUse.name)),
		);
		this.hasCall ||= refusals.includes(undefined);
		return calls.map(({ contentBlockIndex, toolUse, delta }, at) => {
			const text = refusals[at];
			const stop = { event: 'contentBlockStop', data: { contentBlockIndex } };
			if (text) return [deltaFrame(contentBlockIndex, { text }), stop];
			const start = { event: 'contentBlockStart', data: { contentBlockIndex, start: { toolUse } } };
			return [start, deltaFrame(contentBlockIndex, { toolUse: delta }), stop];
		});
	}

	private correctStopReason(holder: JsonObject): void {
		if (holder.stopReason === 'tool_use' && !this.hasCall) holder.stopReason = 'end_turn';
	}
}

export const bedrock: Format = { collect, replies: (editor) => new BedrockReply(editor) };
