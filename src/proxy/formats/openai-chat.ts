import { isJsonObject, type Json, type JsonObject } from '../../common/json';
import { ProxyError } from '../proxy-error';
import {
	callAt,
	freeTextCall,
	unreadableCall,
	type ReplyEditor,
	type WireCall,
} from '../reply-editor';
import { roleOf, type RequestEditor } from '../request-editor';
import { DONE, type Frame } from '../wire/framing';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import { hasTokenNumbers } from './embeddings';
import type { Format, ReplyFilter } from './format';

const CALL_FINISHES = new Set<Json>(['tool_calls', 'function_call']);
// Marks the one call of the older `function_call` shape, while it is listed with the others.
const LEGACY = 'function_call';

/** Ollama's messages have the same shape. */
export function collectMessages(body: JsonObject, request: RequestEditor): void {
	const tools = new Map<Json | undefined, string>();
	for (const message of request.objects(body, 'messages')) {
		const role = roleOf(message);
		const tool = stringOf(message.tool_name ?? message.name) || tools.get(message.tool_call_id);
		if (role === 'tool') request.result(message, 'content', tool);
		else request.text(message, 'content', role);
		for (const key of ['refusal', 'parsed']) request.value(message, key, role);
		for (const call of callsOf(message)) {
			const named = objectOf(call.function ?? call.custom);
			tools.set(call.id, stringOf(named.name));
			request.callArguments(named, 'arguments', stringOf(named.name));
			request.value(named, 'input', 'assistant', stringOf(named.name));
		}
	}
}

export function readCall(call: JsonObject): WireCall {
	const { function: named, custom, type } = call;
	if (type === 'custom') return freeTextCall(objectOf(custom));
	const isKnown = isJsonObject(named) && (!type || type === 'function' || type === LEGACY);
	return isKnown ? callAt(named, 'arguments', named.name) : unreadableCall(stringOf(type));
}

function callsOf({ tool_calls: calls, function_call: legacy }: JsonObject): JsonObject[] {
	return legacy ? [...objectsOf(calls), { type: LEGACY, function: legacy }] : objectsOf(calls);
}

function setCalls(message: JsonObject, calls: JsonObject[]): void {
	const listed = calls.filter(({ type }) => type !== LEGACY);
	const legacy = calls.find(({ type }) => type === LEGACY);
	if (listed.length) message.tool_calls = listed;
	else delete message.tool_calls;
	if (legacy) message.function_call = legacy.function;
	else delete message.function_call;
}

/** Adds a streamed piece to its call. Unknown fields stay: some hold a signature. */
function absorb(call: JsonObject, piece: JsonObject): void {
	for (const [key, value] of Object.entries(piece)) {
		if (value === null || key === '__proto__') continue;
		if (key === 'function' || key === 'custom')
			absorb((call[key] = objectOf(call[key])), objectOf(value));
		else if (typeof value !== 'string') call[key] = value;
		else if (key === 'arguments' || key === 'input') call[key] = stringOf(call[key]) + value;
		else if (key === 'name' && call.name !== value) call.name = stringOf(call.name) + value;
		else call[key] ||= value;
	}
}

interface ChoiceState {
	held: JsonObject[];
	released: number;
	hasRole: boolean;
}

class ChatReply implements ReplyFilter {
	private readonly choices = new Map<Json, ChoiceState>();
	private lastChunk: JsonObject = {};

	constructor(private readonly editor: ReplyEditor) {}

	async whole(body: JsonObject): Promise<void> {
		const judging = objectsOf(body.choices).map(async (choice) => {
			const message = objectOf(choice.message);
			this.editor.restore(choice, 'text');
			for (const part of objectsOf(message.content)) this.editor.restore(part, 'text');
			this.editor.restore(message, 'content');
			const { allowed, refusals } = await this.editor.sift(callsOf(message), readCall);
			if (!refusals) return;
			setCalls(message, allowed);
			if (Array.isArray(message.content)) message.content.push({ type: 'text', text: refusals });
			else message.content = stringOf(message.content) + refusals;
			if (!allowed.length && CALL_FINISHES.has(choice.finish_reason)) choice.finish_reason = 'stop';
		});
		await Promise.all(judging);
	}

	async push(frame: Frame): Promise<Frame[]> {
		const frames: Frame[] = [];
		if (frame.data[DONE]) {
			// Some compatible servers give no finish reason.
			for (const index of this.choices.keys()) frames.push(...(await this.finish({ index })));
			return [...frames, frame];
		}
		if (frame.data.error) this.choices.clear();

		const choices = objectsOf(frame.data.choices);
		let saysMore = !choices.length || Boolean(frame.data.usage);
		for (const choice of choices) {
			this.lastChunk = frame.data;
			saysMore = this.take(choice) || saysMore;
			if (choice.finish_reason) frames.push(...(await this.finish(choice)));
		}
		return saysMore ? [...frames, frame] : frames;
	}

	end(): Frame[] {
		return [...this.choices].flatMap(([index, { held }]) => {
			if (held.length) throw ProxyError.streamCut();
			const content = this.editor.rest(index);
			return content ? [this.chunk(index, { content })] : [];
		});
	}

	/** Restores a choice's text and holds its calls. Says whether anything is left to pass on. */
	private take(choice: JsonObject): boolean {
		const index = choice.index ?? 0;
		const delta = objectOf(choice.delta);
		const state = this.stateOf(index);
		this.editor.restorePiece(choice, 'text', index);
		this.editor.restorePiece(delta, 'content', index);
		state.hasRole ||= Boolean(delta.role);
		// Some servers repeat the whole message in each chunk.
		setCalls(objectOf(choice.message), []);

		const pieces = callsOf(delta);
		if (!pieces.length) return true;
		for (const piece of pieces) absorb(callFor(piece, state.held), piece);
		setCalls(delta, []);
		return Boolean(choice.finish_reason) || Object.values(delta).some(Boolean);
	}

	/** Moves the choice's last words, its refusals and its allowed calls to a chunk before its last. */
	private async finish(choice: JsonObject): Promise<Frame[]> {
		const index = choice.index ?? 0;
		const state = this.stateOf(index);
		const rest = this.editor.rest(index);
		if (typeof choice.text === 'string') {
			choice.text += rest;
			return [];
		}
		const { allowed, refusals } = await this.editor.sift(state.held.splice(0), readCall);
		for (const call of allowed) call.index = state.released++;
		if (!state.released && CALL_FINISHES.has(choice.finish_reason)) choice.finish_reason = 'stop';
		if (!rest && !refusals && !allowed.length) return [];

		const delta = objectOf(choice.delta);
		choice.delta = {};
		if (!state.hasRole) delta.role = 'assistant';
		if (rest || refusals) delta.content = stringOf(delta.content) + rest + refusals;
		state.hasRole = true;
		setCalls(delta, allowed);
		return [this.chunk(index, delta)];
	}

	private chunk(index: Json, delta: JsonObject): Frame {
		const { id, object, created, model } = this.lastChunk;
		return {
			data: { id, object, created, model, choices: [{ index, delta, finish_reason: null }] },
		};
	}

	private stateOf(index: Json): ChoiceState {
		return this.choices.getOrInsert(index, { held: [], released: 0, hasRole: false });
	}
}

/** Compatible servers may omit `index`, or give every call the same one: then a new id tells. */
function callFor(piece: JsonObject, held: JsonObject[]): JsonObject {
	const isUnmarked = piece.index === undefined && !piece.id;
	const startsCall = isUnmarked && objectOf(piece.function).name;
	const known = held.findLast(
		({ index, id }) => (piece.index ?? index) === index && (!piece.id || !id || piece.id === id),
	);
	return known && !startsCall ? known : held[held.push({}) - 1];
}

export const openAiChat: Format = {
	collect(body, request) {
		collectMessages(body, request);
		request.text(body, 'prediction', 'data');
	},
	replies: (editor) => new ChatReply(editor),
};

export const openAiCompletions: Format = {
	unscreenable: hasTokenNumbers,
	collect(body, request) {
		request.text(body, 'prompt', 'user');
		request.text(body, 'suffix', 'user');
	},
	replies: openAiChat.replies,
};
