import type { JsonObject } from '../../common/json';
import type { Queries } from '../../store/store';
import type { Keyring } from '../keyring';
import { outcomeOf } from '../reviews/sealed';

/** Undefined while a review is pending, or when none is left to answer for. */
export async function callbackBody(
	db: Queries,
	keyring: Keyring,
	id: string,
): Promise<{ body: JsonObject; reviewIds: Set<string> } | undefined> {
	const rows = await db
		.selectFrom('reviews')
		.select(['id', 'task', 'status', 'sealed_outcome'])
		.where('callback_id', '=', id)
		.where('claim', 'is', null)
		.orderBy('seq')
		.execute();
	if (!rows.length || rows.some(({ status }) => status === 'pending')) return undefined;
	const reviews = rows.map((row) => {
		const { reviewer = null, note = null } = outcomeOf(keyring, row);
		const reason = row.status === 'expired' ? 'The review expired.' : note;
		return {
			decision: row.status === 'approved' ? 'approve' : 'reject',
			reason,
			review_token: row.id,
			task_id: row.task,
			status: row.status,
			reviewer,
		};
	});
	const { decision, reason, review_token, task_id } =
		reviews.find((review) => review.decision === 'reject') ?? reviews[0];
	return {
		body: { decision, reason, review_token, task_id, reviews },
		reviewIds: new Set(rows.map((row) => row.id)),
	};
}
