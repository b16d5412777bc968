import { LRUCache } from 'lru-cache';

import type { JsonObject } from '../common/json';
import type { Conversation, TokenValues } from '../conversation';
import type { ReplyFilter } from './formats/format';

const MAX_CHARACTERS = 16_000_000;
const ENTRY_OVERHEAD = 200;

/** What a request needs from earlier turns when the provider keeps the history. */
export interface Continuation {
	session: string;
	values: TokenValues;
	owed: JsonObject[];
}

export class Continuations {
	private readonly entries = new LRUCache<string, Continuation>({
		maxSize: MAX_CHARACTERS,
		sizeCalculation({ values, owed }) {
			let size = ENTRY_OVERHEAD * (2 + 2 * owed.length);
			for (const value of values.values()) size += String(value).length + ENTRY_OVERHEAD / 2;
			return size;
		},
	});

	get(scope: string, name: string): Continuation | undefined {
		return this.entries.get(`${scope} ${name}`);
	}

	/** Gives a function that files the reply under each name that the filter has found so far. */
	keeper({ scope, session }: Conversation, values: TokenValues, filter: ReplyFilter): () => void {
		const { names, owed = [] } = filter;
		let filed = 0;
		return () => {
			if (!names || names.size === filed) return;
			for (const name of names) this.entries.set(`${scope} ${name}`, { session, values, owed });
			filed = names.size;
		};
	}
}
