import { restoreTokens, unfinishedTokenStart } from '../detect/token';

const HEAD_LENGTH = 64;
const JSON_START = /^\s*(?:```(?:json)?\s*)?(?:\[\s*)*(?:\{\s*"|\[\s*")/i;

/** Restores one text that arrives in pieces. However it is split, the result is the same. */
export class TextRestorer {
	private head = '';
	private held = '';

	/** Without `lookUp` there is nothing to restore, and nothing is held back. */
	constructor(private readonly lookUp?: (token: string) => string | number | undefined) {}

	/** What can be passed on now: all but an ending that may become a token. */
	push(piece: string): string {
		if (!this.lookUp) return piece;
		if (this.head.length < HEAD_LENGTH) this.head = (this.head + piece).slice(0, HEAD_LENGTH);
		const text = this.held + piece;
		const end = unfinishedTokenStart(text);
		this.held = text.slice(end);
		return this.restore(text.slice(0, end));
	}

	flush(): string {
		const rest = this.restore(this.held);
		this.held = '';
		return rest;
	}

	private restore(text: string): string {
		return restoreTokens(text, (token) => {
			const value = this.lookUp?.(token)?.toString();
			// Structured output must still parse when a value holds a quote or a line break.
			return value && JSON_START.test(this.head) ? JSON.stringify(value).slice(1, -1) : value;
		});
	}
}
