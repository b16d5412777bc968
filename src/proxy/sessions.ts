import { hash, randomUUID } from 'node:crypto';

import { LRUCache } from 'lru-cache';

import { digestOf, type Passage } from '../conversation';
import type { Caller } from './callers';

const MAX_MARKS = 20_000;
// A request adds a reply, some results and a few messages to the one before it.
const MAX_ADDED_PARTS = 16;
const ENDING_LENGTH = 80;
const AMBIGUOUS = 'ambiguous';

/** A conversation, and the marks by which its next request will be known. */
interface Thread {
	session: string;
	marks: string[];
}

export interface Turn {
	session: string;
	replied?(text: string): void;
}

/** With the key's subject in it, a record names the key even when `--agent-name` names the agent. */
export function sessionNamed({ subject = 'proxy', scope }: Caller, name: string): string {
	return `${subject}:${hash('sha256', `${scope} ${name}`).slice(0, 16)}`;
}

/** The part of a reply's text that tells it. Memories trim a reply, or put words before it. */
export function endingOf(text: string): string {
	return text
		.slice(-ENDING_LENGTH * 4)
		.replace(/\s+/g, '')
		.slice(-ENDING_LENGTH);
}

/**
 * Tells apart conversations that name no session. A session holds approvals and trusted addresses,
 * so only a request that goes on from its latest one may join it. Any other starts a new session,
 * in which its whole history is judged.
 */
export class Sessions {
	private readonly byMark = new LRUCache<string, Thread | typeof AMBIGUOUS>({ max: MAX_MARKS });

	turnOf(caller: Caller, passages: Passage[]): Turn {
		const history = new History(caller.scope, passages);
		const [whole, asked] = [history.whole(passages.length), history.asked(passages.length)];
		const repeated = this.find([whole]);
		if (repeated) {
			// A retry, or another conversation that has said the same so far.
			this.byMark.set(asked, AMBIGUOUS);
			return this.turn(repeated, asked);
		}

		const earlier = this.find(history.earlierMarks());
		for (const mark of earlier?.marks ?? []) {
			if (this.byMark.peek(mark) === earlier) this.byMark.delete(mark);
		}
		const thread = { session: earlier?.session ?? sessionNamed(caller, randomUUID()), marks: [] };
		this.file(thread, whole);
		this.file(thread, asked);
		return this.turn(thread, asked);
	}

	private turn(thread: Thread, asked: string): Turn {
		return {
			session: thread.session,
			replied: (text) => {
				const isLatest = this.byMark.peek(thread.marks[0]) === thread;
				if (text && isLatest) this.file(thread, markOf(asked + endingOf(text)));
			},
		};
	}

	private find(marks: Iterable<string>): Thread | undefined {
		for (const mark of marks) {
			const thread = this.byMark.get(mark);
			if (thread && thread !== AMBIGUOUS) return thread;
		}
		return undefined;
	}

	private file(thread: Thread, mark: string): void {
		const holder = this.byMark.peek(mark);
		if (holder === thread) return;
		this.byMark.set(mark, holder ? AMBIGUOUS : thread);
		if (!holder) thread.marks.push(mark);
	}
}

const markOf = (text: string): string => hash('sha256', text, 'binary');

/** Marks for the first so many passages of a request. */
class History {
	constructor(
		private readonly scope: string,
		private readonly passages: Passage[],
	) {}

	whole(length: number): string {
		return markOf(`whole ${this.scope}${this.passages.slice(0, length).map(digestOf).join('')}`);
	}

	/** Of the user's words alone. */
	asked(length: number): string {
		const words = this.passages.slice(0, length).filter(({ role }) => role === 'user');
		return markOf(`asked ${this.scope}${words.map(digestOf).join('')}`);
	}

	/** What the request before this one may have left, the surest first. */
	*earlierMarks(): Generator<string> {
		const { passages } = this;
		const starts: number[] = [];
		for (let index = passages.length - 1; index > 0 && starts.length < MAX_ADDED_PARTS; index--) {
			const { role } = passages[index];
			if (role === 'user' || role !== passages[index - 1].role) starts.push(index);
		}
		// Clients also rewrite the system prompt and drop tool results. What was said stays.
		const last = passages.findLastIndex(({ role }) => role === 'assistant');
		for (const start of starts) if (start > last) yield this.whole(start);
		if (last < 0) return;
		const asked = this.asked(last);
		const reply = passages[last].content;
		if (typeof reply === 'string') yield markOf(asked + endingOf(reply));
		for (const start of starts) if (start <= last) yield this.whole(start);
		yield asked;
	}
}
