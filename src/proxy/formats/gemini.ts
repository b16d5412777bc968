import type { Json, JsonObject } from '../../common/json';
import { callAt, unreadableCall, type ReplyEditor, type WireCall } from '../reply-editor';
import { roleOf, type RequestEditor } from '../request-editor';
import type { Frame } from '../wire/framing';
import { eitherCase, objectOf, objectsOf, stringOf } from '../wire/json';
import type { Format, ReplyFilter } from './format';

function collect(body: JsonObject, request: RequestEditor): void {
	// Token counting may wrap the request.
	for (const holder of [body, ...objectsOf(eitherCase(body, 'generateContentRequest'))]) {
		for (const content of ['systemInstruction', 'system_instruction'].flatMap((key) =>
			request.objects(holder, key, 'system'),
		)) {
			request.text(content, 'parts', 'system');
		}
		for (const content of request.objects(holder, 'contents')) {
			for (const part of request.objects(content, 'parts')) {
				if (!part.thought) request.text(part, 'text', roleOf(content));
				for (const call of objectsOf(eitherCase(part, 'functionCall'))) {
					request.callArguments(call, 'args', stringOf(call.name));
				}
				for (const result of objectsOf(eitherCase(part, 'functionResponse'))) {
					request.value(result, 'response', 'tool', stringOf(result.name));
				}
			}
		}
	}
}

function unscreenable(body: JsonObject): string | undefined {
	const config = eitherCase(objectOf(eitherCase(body, 'toolConfig')), 'functionCallingConfig');
	if (!eitherCase(objectOf(config), 'streamFunctionCallArguments')) return undefined;
	return 'Calls that are streamed in parts cannot be judged. Switch streamFunctionCallArguments off.';
}

function readCall(part: JsonObject): WireCall {
	const call = objectOf(part.functionCall);
	const isPiece = call.partialArgs || call.willContinue;
	return isPiece ? unreadableCall(stringOf(call.name)) : callAt(call, 'args', call.name);
}

/** Each frame of a stream is a whole response, so a buffered reply is a stream of one. */
class GeminiReply implements ReplyFilter {
	/** Only the first of parallel calls is signed. If it is withheld, the next one needs that. */
	private readonly spareSignatures = new Map<Json, Json>();
	private readonly indexes = new Set<Json>();

	constructor(private readonly editor: ReplyEditor) {}

	whole(body: JsonObject): Promise<unknown> {
		return this.edit(body, true);
	}

	async push(frame: Frame): Promise<Frame[]> {
		const says = ({ content }: JsonObject): boolean =>
			objectsOf(objectOf(content).parts).length > 0;
		const candidates = objectsOf(frame.data.candidates);
		const said = candidates.some(says);
		await this.edit(frame.data, false);
		const isSpent =
			said && !candidates.some((candidate) => says(candidate) || candidate.finishReason);
		return isSpent ? [] : [frame];
	}

	end(): Frame[] {
		return [...this.indexes].flatMap((index) => {
			const text = this.editor.rest(index);
			const candidate = { index, content: { role: 'model', parts: [{ text }] } };
			return text ? [{ data: { candidates: [candidate] } }] : [];
		});
	}

	private edit(response: JsonObject, isWhole: boolean): Promise<unknown> {
		const editing = objectsOf(response.candidates).map((candidate) => {
			const index = candidate.index ?? 0;
			this.indexes.add(index);
			const parts = this.restoreText(candidate, index, isWhole || Boolean(candidate.finishReason));
			return this.judge(
				parts.filter((part) => part.functionCall),
				index,
			);
		});
		return Promise.all(editing);
	}

	private restoreText(candidate: JsonObject, index: Json, isLast: boolean): JsonObject[] {
		const parts: JsonObject[] = [];
		const endText = (): void => {
			const text = this.editor.rest(index);
			const last = parts.at(-1);
			if (typeof last?.text === 'string' && !last.thought) last.text += text;
			else if (text) parts.push({ text });
		};
		for (const part of objectsOf(objectOf(candidate.content).parts)) {
			if (typeof part.text !== 'string') endText();
			// Clients keep parts as history, where an empty one is invalid.
			const isHeld = !part.thought && this.editor.restorePiece(part, 'text', index) === 'held';
			if (!isHeld || part.thoughtSignature) parts.push(part);
		}
		if (isLast) endText();
		if (parts.length || objectOf(candidate.content).parts)
			candidate.content = { ...objectOf(candidate.content), parts };
		return parts;
	}

	private async judge(calls: JsonObject[], index: Json): Promise<void> {
		const refusals = await this.editor.judge(calls.map(readCall));
		calls.forEach((part, at) => {
			const text = refusals[at];
			const signature = part.thoughtSignature ?? this.spareSignatures.get(index);
			this.spareSignatures.delete(index);
			if (signature && text) this.spareSignatures.set(index, signature);
			else if (signature) part.thoughtSignature = signature;
			if (!text) return;
			delete part.functionCall;
			delete part.thoughtSignature;
			part.text = text;
		});
	}
}

export const gemini: Format = {
	collect,
	unscreenable,
	replies: (editor) => new GeminiReply(editor),
};
