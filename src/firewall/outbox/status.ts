import { DAY_MS } from '../../common/time';
import type { Queries } from '../../store/store';
import type { CallbackStatus } from '../review';
import { entriesOf, type Linked } from './entries';

/** How the callbacks of these reviews stand, by their ids. */
export async function callbackStatuses(
	db: Queries,
	reviews: Linked[],
): Promise<Map<string, CallbackStatus>> {
	const ids = entriesOf(reviews);
	if (!ids.length) return new Map();
	const rows = await db
		.selectFrom('outbox')
		.select(['id', 'state', 'attempts', 'problem'])
		.where('id', 'in', ids)
		.execute();
	return new Map(
		rows.map(({ id, state, attempts, problem }) => [
			id,
			{ state, attempts, problem: problem ?? undefined },
		]),
	);
}

export async function latestProblem(db: Queries): Promise<string | undefined> {
	const row = await db
		.selectFrom('outbox')
		.select('problem')
		.where('state', 'in', ['sending', 'failed'])
		.where('due_at', '>', Date.now() - DAY_MS)
		.where('problem', 'is not', null)
		.orderBy('due_at', 'desc')
		.limit(1)
		.executeTakeFirst();
	return row?.problem ?? undefined;
}
