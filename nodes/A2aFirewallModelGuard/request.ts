import {
	AIMessage,
	ToolMessage,
	type BaseMessage,
	type MessageContent,
	type ToolCall,
} from '@langchain/core/messages';
import { isJsonObject, type Json } from '../../src/common/json';
import type { Passage } from '../../src/conversation';
import type { Handover } from '../shared/gated-tools';
import {
	callBlockFinder,
	callsOf,
	copyOfCalls,
	withoutCopies,
	withoutRawOutput,
	type Block,
} from './call-copies';

type Source = Omit<Passage, 'content'>;
/** Builds a part of the request anew from the screened contents. */
type Rebuild<Part> = (contents: Json[]) => Part;

const MEDIA = /^(?:input_)?(?:image|image_url|audio|video|media|file|document)$/;

/** LangChain's messages as passages to screen, and the way back. */
export class Request {
	readonly passages: Passage[] = [];
	private readonly toolByCallId = new Map<string | undefined, string>();
	private readonly messages: Array<Rebuild<BaseMessage>>;

	constructor(
		messages: BaseMessage[],
		private readonly gatedCalls: Handover['calls'],
		private readonly userRole: Passage['role'],
	) {
		this.messages = messages.map((message) =>
			AIMessage.isInstance(message) ? this.readReply(message) : this.readInput(message),
		);
	}

	rebuild(contents: Json[]): BaseMessage[] {
		return this.messages.map((message) => message(contents));
	}

	private readInput(message: BaseMessage): Rebuild<BaseMessage> {
		const rebuildContent = this.readContent(message.content, this.sourceOf(message));
		return (contents) => {
			const content = rebuildContent(contents);
			if (content === message.content) return message;
			// eslint-disable-next-line @typescript-eslint/no-unused-vars -- a copy of the unmasked fields
			const { lc_kwargs, ...fields } = message;
			const Message = message.constructor as new (fields: object) => BaseMessage;
			return new Message({ ...fields, content });
		};
	}

	/** An earlier reply keeps its reasoning and signatures, and no unscreened copy of the rest. */
	private readReply(message: AIMessage): Rebuild<BaseMessage> {
		const { id, name, content, additional_kwargs: kwargs, response_metadata: metadata } = message;
		const isCall = callBlockFinder();
		const withoutCalls = Array.isArray(content)
			? content.filter((block) => !isJsonObject(block) || !isCall(block))
			: content;
		const rebuildContent = this.readContent(withoutCalls, { role: 'assistant' });
		const rebuildCalls = callsOf(message).map((call) => this.readCall(call));
		const isPlain =
			typeof content === 'string' &&
			rebuildCalls.length === 0 &&
			!message.invalid_tool_calls?.length &&
			withoutCopies(kwargs) === kwargs &&
			withoutRawOutput(metadata) === metadata;
		return (contents) => {
			if (isPlain && rebuildContent(contents) === content) return message;
			const calls = rebuildCalls.map((call) => call(contents));
			return new AIMessage({
				id,
				name,
				content: rebuildContent(contents),
				tool_calls: calls,
				additional_kwargs: { ...withoutCopies(kwargs), ...copyOfCalls(kwargs, calls) },
				response_metadata: withoutRawOutput(metadata),
			});
		};
	}

	private readCall(call: ToolCall): Rebuild<ToolCall> {
		this.toolByCallId.set(call.id, call.name);
		const args = this.add(call.args, { role: 'assistant', tool: call.name });
		return (contents) => ({ ...call, args: args(contents) });
	}

	private readContent(content: MessageContent, source: Source): Rebuild<MessageContent> {
		if (!Array.isArray(content)) return this.add(content, source);
		const blocks = content.map((block) => this.readBlock(block, source));
		return (contents) => blocks.map((block) => block(contents)) as MessageContent;
	}

	private readBlock(block: Block, source: Source): Rebuild<Block> {
		if (!isJsonObject(block)) return this.add(block, source);
		const type = String(block.type);
		if (typeof block.text === 'string' && /text|file/.test(type) && !/reasoning/.test(type)) {
			const text = this.add(block.text, source);
			return (contents) => ({ ...block, text: text(contents) });
		}
		// A reply's other blocks are the provider's own, and may be signed.
		if (source.role === 'assistant' || MEDIA.test(type)) return () => block;
		return this.add(block, source);
	}

	private sourceOf(message: BaseMessage): Source {
		if (ToolMessage.isInstance(message)) {
			const tool = this.toolByCallId.get(message.tool_call_id) ?? message.name;
			// The gate has judged this result, or written it: a refusal must reach the model as it is.
			const passedGate = tool !== undefined && this.gatedCalls[message.tool_call_id] === tool;
			return { role: passedGate ? 'data' : 'tool', tool };
		}
		if (message.type === 'function') return { role: 'tool', tool: message.name };
		return { role: message.type === 'system' ? 'system' : this.userRole };
	}

	private add<Content>(content: Content, source: Source): Rebuild<Content> {
		if (!content) return () => content;
		const index = this.passages.push({ ...source, content: content as Json }) - 1;
		return (contents) => contents[index] as Content;
	}
}
