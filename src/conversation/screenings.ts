import { hash } from 'node:crypto';

import { LRUCache } from 'lru-cache';

import type { Json } from '../common/json';
import { findTokens } from '../detect/token';
import type { Verdict } from '../policy/verdict';
import { withheldNotice } from './notices';
import type { Conversation, Passage } from './passage';

const MAX_CHARACTERS = 16_000_000;
const ENTRY_OVERHEAD = 300;
// The firewall remembers where a conversation's destinations came from for a limited time only.
const MAX_AGE_MS = 30 * 60_000;

/** What is remembered of a passage's verdict. */
export interface Screening {
	revision: string | undefined;
	stopped: boolean;
	/** A refused prompt that the conversation has moved on from. */
	passedOver?: boolean;
	/** What the model gets, unless that is the passage itself. */
	replacement?: Json;
	values: Array<[string, string | number]>;
	foreignTokens: string[];
	/** The digest of the held values that are known not to recur in it. */
	freeOf?: string;
}

export function screeningOf(passage: Passage, verdict: Verdict): Screening {
	const { content, role } = passage;
	const { revision } = verdict;
	if (verdict.decision !== 'allow') {
		const notice = withheldNotice(passage, verdict);
		const replacement = typeof content === 'string' ? notice : { withheld: notice };
		return { revision, stopped: true, replacement, values: [], foreignTokens: [] };
	}
	const text = textOf(content);
	const masked = (typeof content === 'string' ? verdict.text : verdict.args) ?? content;
	const tokens = role === 'assistant' ? [] : findTokens(text);
	return {
		revision,
		stopped: false,
		replacement: masked === content || textOf(masked) === text ? undefined : masked,
		values: Object.entries(verdict.values ?? {}),
		foreignTokens: tokens.map(({ token }) => token),
	};
}

export type Screenings = LRUCache<string, Screening>;

export function createScreenings(): Screenings {
	return new LRUCache({
		maxSize: MAX_CHARACTERS,
		ttl: MAX_AGE_MS,
		ttlResolution: 1000,
		sizeCalculation: ({ replacement = '', values, foreignTokens }) =>
			values.reduce(
				(size, [, value]) => size + String(value).length + ENTRY_OVERHEAD / 3,
				ENTRY_OVERHEAD + textOf(replacement).length + foreignTokens.join().length,
			),
	});
}

/** One key for each passage, made of everything that its verdict depends on. */
export function keysOf(passages: Passage[], conversation: Conversation): string[] {
	const { surface, agent, session, scope, mask, observe } = conversation;
	const setting = digestOf(JSON.stringify([surface, agent, session, scope, mask, observe]));
	return passages.map(({ role, content, tool = '' }) =>
		digestOf(`${setting}${role} ${typeof content} ${tool.length} ${tool}${textOf(content)}`),
	);
}

function digestOf(text: string): string {
	return hash('sha256', text, 'base64');
}

function textOf(content: Json): string {
	return typeof content === 'string' ? content : JSON.stringify(content);
}
