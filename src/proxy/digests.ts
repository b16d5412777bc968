import { LRUCache } from 'lru-cache';

import { MINUTE_MS } from '../common/time';
import { digestOf, type Passage } from '../conversation';

const MIN_PASSAGES = 16;
const MAX_CHARACTERS = 8_000_000;
const ENTRY_OVERHEAD = 150;

/**
 * Keeps the texts of the long conversations that were last active. A request repeats those of the
 * one before it, and comparing them is many times quicker than hashing them again.
 */
export class Digests {
	private readonly byOpening = new LRUCache<string, Array<Passage | undefined>>({
		maxSize: MAX_CHARACTERS,
		sizeCalculation: (texts) =>
			texts.reduce((size, text) => size + String(text?.content).length + ENTRY_OVERHEAD, 0),
		ttl: 5 * MINUTE_MS,
		ttlAutopurge: true,
	});

	/** Gives each passage that stands where it stood before its digest. */
	recall(scope: string, passages: Passage[]): void {
		const opening = passages.length >= MIN_PASSAGES && passages.find(({ role }) => role === 'user');
		if (!opening) return;
		const key = scope + digestOf(opening);
		const earlier = this.byOpening.get(key);
		const texts = passages.map((passage, index) => {
			const { role, tool, content } = passage;
			if (typeof content !== 'string') return undefined;
			const known = earlier?.[index];
			if (known?.content !== content || known.role !== role || known.tool !== tool) return passage;
			passage.digest = digestOf(known);
			return known;
		});
		this.byOpening.set(key, texts);
	}
}
