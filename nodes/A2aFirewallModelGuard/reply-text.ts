import { AIMessageChunk, type AIMessage, type MessageContent } from '@langchain/core/messages';
import type { Reply, TextRestorer } from '../../src/conversation';
import { callBlockFinder, withoutCopies, withoutRawOutput, type Block } from './call-copies';

/** Passes on a reply with its text restored, and without its calls, which are yet to be judged. */
export class ReplyText {
	hasText = false;
	private readonly isCall = callBlockFinder();
	/** The streamed text that may have an ending held back, and the block that it belongs to. */
	private open?: { restorer: TextRestorer; block?: Block };

	constructor(
		private readonly reply: Reply,
		private readonly isStreamed: boolean,
	) {}

	pass(message: AIMessage): AIMessageChunk {
		const { id, name, content, additional_kwargs: kwargs, usage_metadata: usage } = message;
		const restored = Array.isArray(content)
			? content.flatMap((block) => this.passBlock(block))
			: this.restore(content);
		// Only the finished response has the encrypted part of streamed reasoning.
		const output = message.response_metadata.output;
		const reasoning = Array.isArray(output) && output.findLast(({ type }) => type === 'reasoning');
		const signed = this.isStreamed && reasoning?.encrypted_content;
		return new AIMessageChunk({
			id,
			name,
			content: restored as MessageContent,
			additional_kwargs: {
				...withoutCopies(kwargs),
				...(signed && { reasoning: { encrypted_content: signed } }),
			},
			response_metadata: withoutRawOutput(message.response_metadata),
			usage_metadata: usage,
		});
	}

	/** What was held back because it might have become a token. */
	flush(): string | Block[] {
		const { restorer, block } = this.open ?? {};
		this.open = undefined;
		const text = restorer?.flush() ?? '';
		return text && block ? [{ type: 'text', index: block.index, text }] : text;
	}

	private passBlock(block: Block): Block[] {
		if (this.isCall(block)) return [];
		if (block.type !== 'text' || typeof block.text !== 'string') return [block];
		const ended = this.open?.block && this.open.block.index !== block.index ? this.flush() : [];
		const restored = { ...block, text: this.restore(block.text, block) };
		return Array.isArray(ended) ? [...ended, restored] : [restored];
	}

	private restore(text: string, block?: Block): string {
		if (!text) return text;
		if (this.isStreamed) this.open ??= { restorer: this.reply.textRestorer(), block };
		this.hasText = true;
		return this.open ? this.open.restorer.push(text) : this.reply.restoreText(text);
	}
}
