import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../common/json';
import type { OutboxRow, ReviewRow } from '../../store/tables';

export interface Message {
	url: string;
	/** A callback's body is made when it is sent. */
	body?: JsonObject;
}

export type Linked = Pick<ReviewRow, 'callback_id'>;

export function newEntry(kind: OutboxRow['kind'], urlKey: string, sealed: string): OutboxRow {
	const state = kind === 'callback' ? 'waiting' : 'sending';
	const now = Date.now();
	return {
		id: randomUUID(),
		kind,
		url_key: urlKey,
		sealed,
		state,
		attempts: 0,
		due_at: now,
		problem: null,
		created_at: now,
	};
}

export const entriesOf = (reviews: Linked[]): string[] => [
	...new Set(reviews.flatMap(({ callback_id }) => callback_id ?? [])),
];
