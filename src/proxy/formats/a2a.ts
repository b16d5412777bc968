import type { Json, JsonObject } from '../../common/json';
import type { Passage } from '../../conversation';
import type { ReplyEditor } from '../reply-editor';
import type { Frame } from '../wire/framing';
import { eitherCase, objectOf, objectsOf, stringOf } from '../wire/json';
import type { Format, ReplyFilter } from './format';

// Version 0.3 of the protocol, then 1.0. Push notifications are left out: they would bypass us.
const METHODS = new Set<Json | undefined>([
	...['message/send', 'message/stream', 'tasks/get', 'tasks/cancel', 'tasks/resubscribe'],
	...[
		'SendMessage',
		'SendStreamingMessage',
		'GetTask',
		'ListTasks',
		'CancelTask',
		'SubscribeToTask',
	],
]);

const NESTED = [
	...['result', 'task', 'tasks', 'statusUpdate', 'artifactUpdate'],
	...['status', 'message', 'history', 'artifact', 'artifacts'],
];

export function isA2aRequest({ jsonrpc, method }: JsonObject): boolean {
	return jsonrpc === '2.0' && METHODS.has(method);
}

/** A reply's objects, down to its messages and artifacts. */
function objectsWithin(holder: JsonObject): JsonObject[] {
	return [holder, ...NESTED.flatMap((key) => objectsOf(holder[key]).flatMap(objectsWithin))];
}

/** The remote agent proposes no calls. What it answers is judged as a tool's result is. */
class A2aReply implements ReplyFilter {
	readonly names = new Set<string>();
	/** For each artifact that is still arriving, a frame that adds text to it. */
	private readonly appenders = new Map<Json, (text: string) => Frame>();

	constructor(private readonly editor: ReplyEditor) {}

	async whole(body: JsonObject): Promise<void> {
		for (const part of await this.judge(body)) this.editor.restore(part, 'text');
	}

	async push(frame: Frame): Promise<Frame[]> {
		const result = objectOf(frame.data.result);
		const update = objectOf(result.artifactUpdate ?? result);
		if (!update.artifact) {
			await this.whole(frame.data);
			return [...this.end(), frame];
		}
		const { artifactId = '' } = objectOf(update.artifact);
		const earlier = update.append ? [] : this.endText(artifactId);
		const parts = await this.judge(frame.data);
		for (const part of parts) this.editor.restorePiece(part, 'text', artifactId);

		const lastText = parts.findLast(({ text }) => typeof text === 'string');
		if (update.lastChunk && lastText) lastText.text += this.editor.rest(artifactId);
		this.appenders.set(artifactId, (text) => {
			const part: JsonObject = result.kind ? { kind: 'text', text } : { text };
			const more = { ...update, append: true, artifact: { artifactId, parts: [part] } };
			return { data: { ...frame.data, result: result.kind ? more : { artifactUpdate: more } } };
		});
		return [...earlier, frame];
	}

	end(): Frame[] {
		return [...this.appenders.keys()].flatMap((artifactId) => this.endText(artifactId));
	}

	private endText(artifactId: Json): Frame[] {
		const text = this.editor.rest(artifactId);
		const append = this.appenders.get(artifactId);
		return text && append ? [append(text)] : [];
	}

	/** Withholds what is stopped, restores data, and gives all parts. */
	private async judge(body: JsonObject): Promise<JsonObject[]> {
		const holders = objectsWithin(body);
		for (const { contextId } of holders) if (contextId) this.names.add(stringOf(contextId));
		const answers = holders
			.filter(({ role }) => !/user$/i.test(stringOf(role)))
			.flatMap(({ parts }) => objectsOf(parts))
			.filter(({ text, data }) => text || data);
		const notices = await this.editor.reply.judgeResults(
			answers.map(({ text, data }): Passage => ({
				role: 'tool',
				content: text || data,
				tool: 'a2a',
			})),
		);
		answers.forEach((part, index) => {
			const notice = notices[index];
			if (!notice) return;
			this.editor.refused = true;
			if (part.text) part.text = notice;
			else part.data = { withheld: notice };
		});

		const parts = holders.flatMap((holder) => objectsOf(holder.parts));
		for (const part of parts) if (part.data) part.data = this.editor.reply.restoreArgs(part.data);
		return parts;
	}
}

export const a2a: Format = {
	collect(body, request) {
		const params = objectOf(body.params);
		const message = objectOf(params.message);
		const parts = objectsOf(message.parts);
		for (const holder of [params, message, ...parts]) request.value(holder, 'metadata', 'data');
		for (const part of parts) for (const key of ['text', 'data']) request.value(part, key, 'user');
	},

	continues: ({ params }) =>
		stringOf(eitherCase(objectOf(objectOf(params).message), 'contextId')) || undefined,

	replies: (editor) => new A2aReply(editor),
};
