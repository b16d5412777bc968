import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql, type RawBuilder } from 'kysely';
import { DAY_MS } from '../common/time';
import type { Tables } from '../store/tables';
import { purgeTokens } from './vault/vault';
import type { Workspace } from './workspace';

const SAMPLE_DAYS = 7;
const KEPT_SAMPLES = 1000;
const SETTLED_DAYS = 30;
const ROWS_PER_COMMIT = 500;

/** Deletes what has expired, in small steps. The trail is never purged. */
export async function purgeExpired(workspace: Workspace, now = Date.now()): Promise<void> {
	while (await purgeTokens(workspace, now)) await nextTurn();

	const { store } = workspace;
	const settledBefore = now - SETTLED_DAYS * DAY_MS;
	const expired: [table: keyof Tables, key: string, condition: RawBuilder<unknown>][] = [
		['origins', 'scope, seq', sql`expires_at <= ${now}`],
		['nonces', 'nonce', sql`expires_at <= ${now}`],
		[
			'samples',
			'seq',
			sql`seq < (select seq from samples order by seq desc limit 1 offset ${KEPT_SAMPLES}) or time < ${now - SAMPLE_DAYS * DAY_MS}`,
		],
		['reviews', 'id', sql`decided_at < ${settledBefore}`],
		[
			'outbox',
			'id',
			sql`state in ('delivered', 'failed', 'cancelled') and due_at < ${settledBefore}`,
		],
	];
	for (const [table, key, condition] of expired) {
		const some = sql`select ${sql.raw(key)} from ${sql.table(table)} where ${condition} limit ${ROWS_PER_COMMIT}`;
		// Looking first leaves the write lock alone when there is nothing to do.
		while ((await store.read((db) => some.execute(db))).rows.length) {
			await store.write((db) =>
				sql`delete from ${sql.table(table)} where (${sql.raw(key)}) in (${some})`.execute(db),
			);
			await nextTurn();
		}
	}
}
