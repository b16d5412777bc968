import { callbackStatuses } from '../outbox/status';
import type { Review } from '../review';
import type { Workspace } from '../workspace';
import { statusOf, type LightRow } from './rows';
import { outcomeOf, viewOf } from './sealed';

const iso = (time: number): string => new Date(time).toISOString();

/** Rows as reviewers see them. */
export async function present({ store, keyring }: Workspace, rows: LightRow[]): Promise<Review[]> {
	const callbacks = await store.read((db) => callbackStatuses(db, rows));
	return rows.map((row) => ({
		id: row.id,
		taskId: row.task,
		status: statusOf(row),
		agent: row.agent,
		session: row.session,
		...viewOf(keyring, row),
		createdAt: iso(row.created_at),
		expiresAt: iso(row.expires_at),
		decidedAt: row.decided_at ? iso(row.decided_at) : undefined,
		...outcomeOf(keyring, row),
		callback: callbacks.get(row.callback_id ?? ''),
	}));
}
