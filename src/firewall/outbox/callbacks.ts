import { inGroups } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { Keyring } from '../keyring';
import { entriesOf, newEntry, type Linked, type Message } from './entries';

// The reviews held for one URL share one outbox entry. It is due only while none of them is pending.

/** Gives the entry that a new review for this URL belongs to, and holds that entry back. */
export async function joinCallback(db: Queries, keyring: Keyring, url: string): Promise<string> {
	const urlKey = keyring.digest('url', url);
	const [open] = await db
		.updateTable('outbox')
		.set({ state: 'waiting' })
		.where('url_key', '=', urlKey)
		.where('state', 'in', ['waiting', 'sending'])
		.returning('id')
		.execute();
	if (open) return open.id;
	const entry = newEntry('callback', urlKey, keyring.seal({ url } satisfies Message, 'outbox'));
	await db.insertInto('outbox').values(entry).execute();
	return entry.id;
}

export async function afterDecisions(db: Queries, decided: Linked[]): Promise<void> {
	for (const id of entriesOf(decided)) {
		const pending = await db
			.selectFrom('reviews')
			.select('id')
			.where('callback_id', '=', id)
			.where('status', '=', 'pending')
			.limit(1)
			.execute();
		if (pending.length) continue;
		await db
			.updateTable('outbox')
			.set({ state: 'sending', attempts: 0 })
			.where('id', '=', id)
			.where('state', '=', 'waiting')
			.execute();
	}
}

/** The execution has moved on, so a late callback could only wake its next Wait. */
export async function afterRelease(db: Queries, released: Linked[]): Promise<void> {
	for (const id of entriesOf(released)) {
		await db
			.updateTable('outbox')
			.set({ state: 'cancelled' })
			.where('id', '=', id)
			.where('state', 'in', ['waiting', 'sending'])
			.execute();
		await carryOver(db, id, new Set());
	}
}

/** Reviews that a closed entry did not answer for get an entry of their own. */
export async function carryOver(db: Queries, id: string, answered: Set<string>): Promise<void> {
	const unclaimed = await db
		.selectFrom('reviews')
		.select('id')
		.where('callback_id', '=', id)
		.where('claim', 'is', null)
		.execute();
	const left = unclaimed.map((review) => review.id).filter((reviewId) => !answered.has(reviewId));
	if (!left.length) return;
	const { url_key, sealed } = await db
		.selectFrom('outbox')
		.select(['url_key', 'sealed'])
		.where('id', '=', id)
		.executeTakeFirstOrThrow();
	const entry = newEntry('callback', url_key, sealed);
	await db.insertInto('outbox').values(entry).execute();
	for (const group of inGroups(left))
		await db
			.updateTable('reviews')
			.set({ callback_id: entry.id })
			.where('id', 'in', group)
			.execute();
	await afterDecisions(db, [{ callback_id: entry.id }]);
}
