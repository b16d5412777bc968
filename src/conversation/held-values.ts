import { hash } from 'node:crypto';

import type { Json } from '../common/json';
import { createLiteralFinder, type LiteralFinder } from '../detect/literals';
import { isCopy, MIN_COPY_LENGTH } from '../firewall/vault/mask';
import { mapLeaves } from './map-leaves';

export type TokenValues = Map<string, string | number>;

// A short number is more likely an amount than the value.
const SHORTEST_NUMBER = 8;

/**
 * The values that a conversation's tokens stand for, in the order they came up. A password that was
 * found by the words around it comes back bare in a restored reply or a tool's echo, where no
 * detector knows it, so each value is also masked wherever it recurs.
 */
export class HeldValues {
	readonly byToken: TokenValues = new Map();
	private readonly byValue = new Map<string, { token: string; rank: number }>();
	private finder?: LiteralFinder;
	private digest = '';

	add(values: Iterable<[string, string | number]>): void {
		let added = '';
		for (const [token, value] of values) {
			if (this.byToken.has(token)) continue;
			const text = String(value);
			if (text.length >= MIN_COPY_LENGTH && !this.byValue.has(text)) {
				this.byValue.set(text, { token, rank: this.byToken.size });
			}
			this.byToken.set(token, value);
			added += token;
		}
		if (added) this.digest = hash('sha256', this.digest + added, 'base64');
	}

	/** Names the values held so far. Later ones must not change how an earlier passage is masked. */
	mark(): Mark {
		return { count: this.byToken.size, digest: this.digest };
	}

	/** Call it once every value is added. */
	maskRecurrences(content: Json, { count }: Mark): Json {
		if (!count) return content;
		const find = (this.finder ??= createLiteralFinder(this.byValue.keys()));
		return mapLeaves(content, (leaf) => {
			if (typeof leaf === 'number') {
				const isLong = String(leaf).length >= SHORTEST_NUMBER;
				return (isLong && this.tokenOf(String(leaf), count)) || leaf;
			}
			let masked = '';
			let copied = 0;
			for (const { start, end } of find(leaf)) {
				if (!isCopy(leaf, { start, end })) continue;
				const found = leaf.slice(start, end);
				masked += leaf.slice(copied, start);
				masked += this.tokenOf(found, count) ?? this.maskOverlapping(found, count);
				copied = end;
			}
			return masked + leaf.slice(copied);
		});
	}

	private tokenOf(value: string, count: number): string | undefined {
		const held = this.byValue.get(value);
		return held && held.rank < count ? held.token : undefined;
	}

	/** The longest value within the text wins, and what is left on each side is treated alike. */
	private maskOverlapping(text: string, count: number): string {
		let longest = '';
		for (const [value, { rank }] of this.byValue) {
			if (rank >= count) break;
			if (value.length > longest.length && text.includes(value)) longest = value;
		}
		if (!longest) return text;
		const sides = text.split(longest).map((side) => side && this.maskOverlapping(side, count));
		return sides.join(this.tokenOf(longest, count));
	}
}

export interface Mark {
	count: number;
	digest: string;
}
