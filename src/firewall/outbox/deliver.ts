import type { Queries } from '../../store/store';
import type { OutboxRow } from '../../store/tables';
import type { Core } from '../core';
import { callbackBody } from './callback-body';
import { carryOver } from './callbacks';
import type { Message } from './entries';
import { withMappedOrigin } from './urls';

// Longer than the two requests of one attempt can take.
const LEASE_MS = 30_000;
const AT_ONCE = 16;
const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 60_000;
// `yes` comes to about a day.
const MAX_ATTEMPTS = { yes: 1450, unlikely: 12, no: 1 };

/** Makes one attempt at each message that is due. True if more may be due. */
export async function deliverDue(core: Core): Promise<boolean> {
	const due = (db: Queries): Promise<OutboxRow[]> =>
		db
			.selectFrom('outbox')
			.selectAll()
			.where('state', '=', 'sending')
			.where('due_at', '<=', Date.now())
			.orderBy('due_at')
			.limit(AT_ONCE)
			.execute();
	if (!(await core.store.read(due)).length) return false;

	// Moving the due time ahead is the lease: no other process sends these, unless this one dies.
	const leased = await core.store.write(async (db) => {
		const entries = await due(db);
		if (entries.length) {
			await db
				.updateTable('outbox')
				.set({ due_at: Date.now() + LEASE_MS })
				.where(
					'id',
					'in',
					entries.map(({ id }) => id),
				)
				.execute();
		}
		return entries;
	});
	await Promise.all(leased.map((entry) => attempt(core, entry)));
	return leased.length === AT_ONCE;
}

async function attempt(
	{ store, keyring, settings }: Core,
	{ id, kind, sealed, attempts }: OutboxRow,
): Promise<void> {
	const { send } = await import('./send');
	const { policy } = await settings.current();
	const message = keyring.open<Message>(sealed, 'outbox');
	const update = (
		db: Queries,
		change: Partial<OutboxRow>,
		onlyIfSending: boolean,
	): Promise<unknown> =>
		db
			.updateTable('outbox')
			.set(change)
			.where('id', '=', id)
			.$if(onlyIfSending, (query) => query.where('state', '=', 'sending'))
			.execute();

	// Read last of all, as a new review may have joined since the lease was taken.
	const callback =
		kind === 'callback' ? await store.read((db) => callbackBody(db, keyring, id)) : undefined;
	const body = callback?.body ?? message.body;
	const failure =
		body &&
		(await send(kind, withMappedOrigin(message.url, policy), JSON.stringify(body), keyring));

	await store.write(async (db) => {
		if (!body) return void (await update(db, { due_at: Date.now() + FIRST_DELAY_MS }, false));
		if (!failure) {
			await update(db, { state: 'delivered', attempts: attempts + 1, problem: null }, false);
			if (callback) await carryOver(db, id, callback.reviewIds);
			return;
		}
		const delay = Math.round(Math.min(FIRST_DELAY_MS * 1.4 ** attempts, LONGEST_DELAY_MS));
		await update(
			db,
			{ attempts: attempts + 1, problem: failure.problem, due_at: Date.now() + delay },
			false,
		);
		if (attempts + 1 >= MAX_ATTEMPTS[failure.retry]) await update(db, { state: 'failed' }, true);
	});
}
