import { LRUCache } from 'lru-cache';

import type { Json } from '../common/json';
import type { TokenValues } from './held-values';
import type { Conversation } from './passage';

const MAX_CHARACTERS = 4_000_000;
const VALUES_PER_SCOPE = 500;
const ENTRY_OVERHEAD = 100;
// Detectors know these by their shape alone.
const SELF_EVIDENT = /^tok_(email|iban)_/;

/**
 * The values lately put back into replies. A chat memory may keep such a reply and drop the message
 * that the value was found in, and the reply must still be masked when it comes back.
 */
export class RestoredValues {
	private readonly byScope = new LRUCache<string, { values: TokenValues; size: number }>({
		maxSize: MAX_CHARACTERS,
		sizeCalculation: ({ size }) => size,
	});

	add(conversation: Conversation, token: string, value: string | number): void {
		if (SELF_EVIDENT.test(token)) return;
		const key = keyOf(conversation);
		const entry = this.byScope.get(key);
		const values: TokenValues = entry?.values ?? new Map();
		let size = (entry?.size ?? 0) + (values.delete(token) ? 0 : sizeOf(value));
		values.set(token, value);
		for (const [oldest, dropped] of values) {
			if (values.size <= VALUES_PER_SCOPE) break;
			values.delete(oldest);
			size -= sizeOf(dropped);
		}
		this.byScope.set(key, { values, size });
	}

	/** Those that an earlier reply holds. */
	within(conversation: Conversation, reply: Json): Array<[string, string | number]> {
		const values = this.byScope.get(keyOf(conversation))?.values;
		if (!values) return [];
		const isText = typeof reply === 'string';
		const text = isText ? reply : JSON.stringify(reply);
		return [...values].filter(([, value]) =>
			text.includes(isText ? String(value) : JSON.stringify(String(value)).slice(1, -1)),
		);
	}
}

function keyOf({ agent, scope }: Conversation): string {
	return JSON.stringify([agent, scope]);
}

function sizeOf(value: string | number): number {
	return String(value).length + ENTRY_OVERHEAD;
}
