import type { Queries } from '../../store/store';
import type { ReviewRow } from '../../store/tables';
import type { Keyring } from '../keyring';
import type { ReviewStatus } from '../review';
import type { Append } from '../trail/writer';
import type { Workspace } from '../workspace';
import { heldIn, sealPart, viewOf, type Held, type Outcome } from './sealed';

export const REVIEWS_PER_COMMIT = 100;

/** All but what is held, which can be large. */
export const LIGHT_COLUMNS = [
	'id',
	'task',
	'status',
	'agent',
	'session',
	'created_at',
	'expires_at',
	'decided_at',
	'claim',
	'callback_id',
	'sealed_view',
	'sealed_outcome',
] as const;

export type LightRow = Pick<ReviewRow, (typeof LIGHT_COLUMNS)[number]>;

/** A review past its time counts as expired before anyone has written that down. */
export const statusOf = ({
	status,
	expires_at,
}: Pick<ReviewRow, 'status' | 'expires_at'>): ReviewStatus =>
	status === 'pending' && expires_at <= Date.now() ? 'expired' : (status as ReviewStatus);

/** PostgreSQL refuses a NUL, which no id has. */
export const storable = (id: string): string => id.replaceAll('\0', '?');

export function rowsOf(db: Queries, ids: string[]): Promise<LightRow[]> {
	return db
		.selectFrom('reviews')
		.select(LIGHT_COLUMNS)
		.where('id', 'in', ids.map(storable))
		.execute();
}

export async function settle(
	db: Queries,
	keyring: Keyring,
	append: Append,
	rows: LightRow[],
	status: ReviewStatus,
	outcome: Outcome,
	by?: string,
): Promise<void> {
	for (const row of rows) {
		const change = {
			status,
			decided_at: Date.now(),
			sealed_outcome: sealPart(keyring, row.id, 'outcome', outcome),
		};
		await db.updateTable('reviews').set(change).where('id', '=', row.id).execute();
		Object.assign(row, change);
		const { tool, surface, kind } = viewOf(keyring, row);
		append({
			type: 'review',
			decision: status,
			surface,
			agent: row.agent,
			session: row.session,
			tool,
			detail: { kind, review: row.id, by },
		});
	}
}

export async function heldOf({ store, keyring }: Workspace, ids: string[]): Promise<Held[]> {
	if (!ids.length) return [];
	const rows = await store.read((db) =>
		db.selectFrom('reviews').select(['id', 'sealed_held']).where('id', 'in', ids).execute(),
	);
	const byId = new Map(rows.map((row) => [row.id, row]));
	return ids.map((id) => heldIn(keyring, byId.get(id)!));
}
