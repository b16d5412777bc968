import type { Json, JsonObject } from '../../common/json';
import type { ReplyEditor } from '../reply-editor';
import type { Frame } from '../wire/framing';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import { CallQueue } from './call-queue';
import type { ReplyFilter } from './format';
import { isCall, readCall, refusalItem, refusedResults } from './responses-items';

const LAST_EVENTS = new Set<Json>(['response.completed', 'response.incomplete', 'response.failed']);

/** Calls whose input is streamed as text: its field, and the name of its events. */
const STREAMED_INPUTS = new Map<Json, [string, string]>([
	['function_call', ['arguments', 'function_call_arguments']],
	['custom_tool_call', ['input', 'custom_tool_call_input']],
]);

interface HeldCall {
	index: Json;
	item: JsonObject;
}

function frameOf(name: string, fields: JsonObject): Frame {
	const type = `response.${name}`;
	return { event: type, data: { type, ...fields } };
}

/** All the events of an item that is known whole: an allowed call, or a refusal. */
function itemFrames(index: Json, item: JsonObject): Frame[] {
	const at = { item_id: item.id, output_index: index };
	const around = (start: JsonObject, frames: Frame[]): Frame[] => [
		frameOf('output_item.added', { output_index: index, item: { ...item, ...start } }),
		...frames,
		frameOf('output_item.done', { output_index: index, item }),
	];
	if (item.type === 'message') {
		const [part] = objectsOf(item.content);
		const inPart = { ...at, content_index: 0 };
		return around({ status: 'in_progress', content: [] }, [
			frameOf('content_part.added', { ...inPart, part: { ...part, text: '' } }),
			frameOf('output_text.delta', { ...inPart, delta: part.text, logprobs: [] }),
			frameOf('output_text.done', { ...inPart, text: part.text, logprobs: [] }),
			frameOf('content_part.done', { ...inPart, part }),
		]);
	}
	const [field, events] = STREAMED_INPUTS.get(item.type) ?? [];
	if (!field) return around({}, []);
	return around({ status: 'in_progress', [field]: '' }, [
		frameOf(`${events}.delta`, { ...at, delta: item[field] }),
		frameOf(`${events}.done`, { ...at, name: item.name, [field]: item[field] }),
	]);
}

export class ResponsesReply implements ReplyFilter {
	readonly names = new Set<string>();
	readonly owed: JsonObject[] = [];
	private readonly queue = new CallQueue<HeldCall>((calls) => this.settle(calls));
	/** By call id, what the stream gave the client. The last event must say the same. */
	private readonly settled = new Map<Json, JsonObject>();
	private sequence = 0;

	constructor(private readonly editor: ReplyEditor) {}

	async whole(response: JsonObject): Promise<void> {
		for (const id of [response.id, objectOf(response.conversation).id]) {
			if (typeof id === 'string') this.names.add(id);
		}
		const items = objectsOf(response.output);
		if (!items.length) return;
		for (const item of items) this.restoreMessage(item);
		this.editor.restore(response, 'output_text');

		const known = items.map((item) => (isCall(item) ? this.settled.get(idOf(item)) : item));
		const judged = await this.judge(items.filter((_, index) => !known[index]));
		response.output = known.map((item) => item ?? judged.shift() ?? null);
	}

	async push(frame: Frame): Promise<Frame[]> {
		const frames = await this.filter(frame);
		for (const { data } of frames) {
			if (data.type && (this.sequence || 'sequence_number' in data)) {
				data.sequence_number = this.sequence++;
			}
		}
		return frames;
	}

	end(): Frame[] {
		return this.queue.end();
	}

	private async filter(frame: Frame): Promise<Frame[]> {
		const { type, output_index: index, item } = frame.data;
		if (type === 'error') return this.queue.abandon(frame);
		if (LAST_EVENTS.has(type)) this.queue.closeAll();

		if (item && isCall(objectOf(item)) && !this.queue.held(index)) {
			this.queue.hold(index, { index, item: { ...objectOf(item), status: 'incomplete' } });
		}
		const call = this.queue.held(index);
		if (!call) return this.queue.pass(() => this.edit(frame));
		if (type === 'response.output_item.done') {
			call.item = objectOf(item);
			this.queue.close(index);
		}
		return [];
	}

	private async edit(frame: Frame): Promise<Frame[]> {
		const { data } = frame;
		const channel = `${String(data.output_index)} ${String(data.content_index)}`;
		if (data.type === 'response.output_text.delta')
			this.editor.restorePiece(data, 'delta', channel);
		if (data.response) await this.whole(objectOf(data.response));
		if (data.item) this.restoreMessage(objectOf(data.item));
		if (data.part) this.restorePart(objectOf(data.part));
		if (data.type !== 'response.output_text.done') return [frame];

		this.editor.restore(data, 'text');
		const delta = this.editor.rest(channel);
		if (!delta) return [frame];
		const { item_id, output_index, content_index } = data;
		const at = { item_id, output_index, content_index };
		return [frameOf('output_text.delta', { ...at, delta, logprobs: [] }), frame];
	}

	private async settle(calls: HeldCall[]): Promise<Frame[][]> {
		const items = await this.judge(calls.map(({ item }) => item));
		return calls.map(({ index, item }, at) => {
			this.settled.set(idOf(item), items[at]);
			return itemFrames(index, items[at]);
		});
	}

	/** For each call, itself or its refusal. */
	private async judge(calls: JsonObject[]): Promise<JsonObject[]> {
		const refusals = await this.editor.judge(calls.map(readCall));
		return calls.map((call, at) => {
			const refusal = refusals[at];
			if (refusal) this.owed.push(...refusedResults(call, refusal));
			return refusal ? refusalItem(refusal) : call;
		});
	}

	private restoreMessage(item: JsonObject): void {
		if (item.type === 'message') for (const part of objectsOf(item.content)) this.restorePart(part);
	}

	private restorePart(part: JsonObject): void {
		if (part.type === 'output_text') this.editor.restore(part, 'text');
	}
}

function idOf(call: JsonObject): string {
	return stringOf(call.call_id) || stringOf(call.id);
}
