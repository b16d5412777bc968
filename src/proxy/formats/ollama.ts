import type { JsonObject } from '../../common/json';
import type { ReplyEditor } from '../reply-editor';
import type { Frame } from '../wire/framing';
import { objectOf, objectsOf, stringOf } from '../wire/json';
import type { Format, ReplyFilter } from './format';
import { collectMessages, readCall } from './openai-chat';

/** Each line of a stream is a whole reply, so a buffered one is a stream of one. */
class OllamaReply implements ReplyFilter {
	private released = 0;

	constructor(private readonly editor: ReplyEditor) {}

	whole(body: JsonObject): Promise<void> {
		return this.edit(body, true);
	}

	async push(frame: Frame): Promise<Frame[]> {
		await this.edit(frame.data, frame.data.done === true);
		return [frame];
	}

	end(): Frame[] {
		return [];
	}

	private async edit(line: JsonObject, isLast: boolean): Promise<void> {
		const isChat = typeof line.response !== 'string';
		const holder = isChat ? objectOf(line.message) : line;
		const key = isChat ? 'content' : 'response';
		const calls = objectsOf(holder.tool_calls);
		this.editor.restorePiece(holder, key);
		const rest = isLast || calls.length ? this.editor.rest() : '';
		const { allowed, refusals } = await this.editor.sift(calls, readCall);

		for (const call of allowed) {
			const named = objectOf(call.function);
			if (this.editor.refused && 'index' in named) named.index = this.released;
			this.released++;
		}
		if (allowed.length) holder.tool_calls = allowed;
		else if (refusals) delete holder.tool_calls;
		if (!rest && !refusals) return;
		holder[key] = stringOf(holder[key]) + rest + refusals;
		if (isChat) line.message = holder;
	}
}

/** Chat and generate. */
export const ollama: Format = {
	collect(body, request) {
		for (const key of ['system', 'template']) request.text(body, key, 'system');
		for (const key of ['prompt', 'suffix']) request.text(body, key, 'user');
		collectMessages(body, request);
	},
	replies: (editor) => new OllamaReply(editor),
};
