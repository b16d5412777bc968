import { parseJson, type Json, type JsonObject } from '../common/json';
import type { ProposedCall, Reply, TextRestorer } from '../conversation';
import { endingOf } from './sessions';
import { objectOf, rewriteJson } from './wire/json';

export interface WireCall extends ProposedCall {
	/** Puts restored arguments where the call has them. */
	write(args: Json): void;
}

/** A call whose arguments are an object or JSON text. */
export function callAt(holder: JsonObject, key: string, tool: Json | undefined): WireCall {
	if (typeof tool !== 'string') return unreadableCall('');
	const text = holder[key];
	if (typeof text !== 'string') {
		return { tool, args: text ?? {}, write: (args) => (holder[key] = args) };
	}
	const args = text.trim() ? parseJson(text) : {};
	return { tool, args, write: (restored) => (holder[key] = rewriteJson(restored, text)) };
}

/** A call to one of OpenAI's custom tools, whose input is free text. */
export function freeTextCall(holder: JsonObject): WireCall {
	const { name: tool, input } = holder;
	if (typeof tool !== 'string' || typeof input !== 'string') return unreadableCall('');
	return { tool, args: { input }, write: (args) => (holder.input = String(objectOf(args).input)) };
}

export function unreadableCall(tool: string): WireCall {
	return { tool, args: undefined, write() {} };
}

/** Edits one reply in place, whole or frame by frame. */
export class ReplyEditor {
	/** Whether anything was withheld. */
	refused = false;
	/** How the text that the client has got so far ends. */
	ending = '';
	private hasText = false;
	private readonly restorers = new Map<Json, TextRestorer>();

	constructor(readonly reply: Reply) {}

	/** Restores a whole text. */
	restore(holder: JsonObject, key: string): void {
		this.edit(holder, key, (text) => this.reply.restoreText(text));
	}

	/** Restores a piece of the text that `channel` names, and says if all of it is held back. */
	restorePiece(holder: JsonObject, key: string, channel: Json = 0): 'held' | undefined {
		const hadText = Boolean(holder[key]);
		this.edit(holder, key, (piece) =>
			this.restorers.getOrInsertComputed(channel, () => this.reply.textRestorer()).push(piece),
		);
		return hadText && !holder[key] ? 'held' : undefined;
	}

	/** Ends a channel's text, and gives what was held back of it. */
	rest(channel: Json = 0): string {
		const rest = this.restorers.get(channel)?.flush() ?? '';
		this.restorers.delete(channel);
		return this.noted(rest);
	}

	/** Restores the calls that may run. For each other one, gives the text that takes its place. */
	async judge(calls: WireCall[]): Promise<Array<string | undefined>> {
		const outcomes = await this.reply.judgeCalls(calls);
		return outcomes.map((outcome, index) => {
			if (outcome.allowed) {
				if (outcome.args !== calls[index].args) calls[index].write(outcome.args);
				return undefined;
			}
			// Clients join a reply's texts with nothing between them.
			const gap = this.hasText ? '\n\n' : '';
			this.refused = this.hasText = true;
			return this.noted(gap + outcome.refusal);
		});
	}

	/** For formats that keep calls in a list beside the text. */
	async sift<Call>(
		calls: Call[],
		read: (call: Call) => WireCall,
	): Promise<{ allowed: Call[]; refusals: string }> {
		const refusals = await this.judge(calls.map(read));
		return { allowed: calls.filter((_, index) => !refusals[index]), refusals: refusals.join('') };
	}

	private edit(holder: JsonObject, key: string, edit: (text: string) => string): void {
		const text = holder[key];
		if (typeof text !== 'string' || !text) return;
		holder[key] = this.noted(edit(text));
		this.hasText = true;
	}

	private noted(text: string): string {
		this.ending = endingOf(this.ending + text);
		return text;
	}
}
