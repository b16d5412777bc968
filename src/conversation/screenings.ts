import { LRUCache } from 'lru-cache';

import type { Json } from '../common/json';
import { MINUTE_MS } from '../common/time';
import { findTokens } from '../detect/token';
import type { Verdict } from '../policy/verdict';
import { withheldNotice } from './notices';
import { digestOf, textOf, type Conversation, type Passage } from './passage';

const MAX_CONVERSATIONS = 1500;
const MAX_CHARACTERS = 16_000_000;
const ENTRY_OVERHEAD = 300;
// The firewall remembers where a conversation's destinations came from for a limited time only.
const MAX_AGE_MS = 30 * MINUTE_MS;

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

interface Remembered {
	byDigest: Map<string, { screening: Screening; until: number }>;
	size: number;
}

/** The screenings of the conversations that were last active. */
export class Screenings {
	private readonly bySetting = new LRUCache<string, Remembered>({
		max: MAX_CONVERSATIONS,
		maxSize: MAX_CHARACTERS,
		// A session that never ends starts afresh before it pushes out all others.
		maxEntrySize: MAX_CHARACTERS / 2,
		sizeCalculation: ({ size }) => size,
	});

	get(conversation: Conversation, passages: Passage[]): Array<Screening | undefined> {
		const byDigest = this.bySetting.get(settingOf(conversation))?.byDigest;
		const now = Date.now();
		return passages.map((passage) => {
			const entry = byDigest?.get(digestOf(passage));
			return entry && entry.until > now ? entry.screening : undefined;
		});
	}

	add(conversation: Conversation, screened: Array<[Passage, Screening]>): void {
		const setting = settingOf(conversation);
		const known = this.bySetting.get(setting);
		const byDigest: Remembered['byDigest'] = known?.byDigest ?? new Map();
		const until = Date.now() + MAX_AGE_MS;
		let size = known?.size ?? setting.length;
		for (const [passage, screening] of screened) {
			const replaced = byDigest.get(digestOf(passage));
			size += sizeOf(screening) - (replaced ? sizeOf(replaced.screening) : 0);
			byDigest.set(digestOf(passage), { screening, until });
		}
		this.bySetting.set(setting, { byDigest, size });
	}
}

/** All that a verdict depends on, beside its passage. */
function settingOf({ surface, agent, session, scope, mask, observe }: Conversation): string {
	return JSON.stringify([surface, agent, session, scope, mask, observe]);
}

function sizeOf({ replacement = '', values, foreignTokens }: Screening): number {
	return values.reduce(
		(size, [, value]) => size + String(value).length + ENTRY_OVERHEAD / 3,
		ENTRY_OVERHEAD + textOf(replacement).length + foreignTokens.join().length,
	);
}
