import type { Verdict } from '../../policy/verdict';
import { bulkInsert } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { ReviewRow } from '../../store/tables';
import type { Case } from '../judge/case';
import type { Keyring } from '../keyring';
import { joinCallback } from '../outbox/callbacks';
import { APPROVED_REASON } from '../review';
import { refusal } from './refusal';
import { outcomeOf } from './sealed';

const insertReviews = bulkInsert('reviews');

/** An approval answers what asked for review. What blocks still blocks. */
export function applyApproval(verdict: Verdict, reviewId: string): void {
	verdict.reviewId = reviewId;
	if (verdict.decision !== 'review') return;
	verdict.decision = 'allow';
	verdict.reason = APPROVED_REASON;
}

/** Opens reviews inside the transaction that records their verdicts. */
export class HoldWriter {
	private readonly rows: ReviewRow[] = [];
	private readonly callbackIds = new Map<string, string>();

	constructor(
		private readonly db: Queries,
		private readonly keyring: Keyring,
	) {}

	/** Settles a repeated call by its earlier review. True if a new review must be opened. */
	async join({ event, hold, verdict }: Case): Promise<boolean> {
		const { row, lifeMs } = hold!;
		verdict!.reviewId = row.id;
		if (!event.review?.passOnRepeat) return true;

		await this.save();
		const last = await this.db
			.selectFrom('reviews')
			.select(['id', 'status', 'claim', 'expires_at', 'decided_at', 'sealed_outcome'])
			.where('binding', '=', row.binding)
			.orderBy('seq', 'desc')
			.limit(1)
			.executeTakeFirst();
		if (!last || last.claim || last.status === 'expired') return true;
		if (Date.now() >= (last.decided_at ? last.decided_at + lifeMs : last.expires_at)) return true;

		verdict!.reviewId = last.id;
		if (last.status === 'approved') {
			await this.db
				.updateTable('reviews')
				.set({ claim: verdict!.id })
				.where('id', '=', last.id)
				.execute();
			applyApproval(verdict!, last.id);
		} else if (last.status === 'rejected') {
			const { note } = outcomeOf(this.keyring, last);
			// The note is for the agent, and stays out of the reason that the trail keeps.
			Object.assign(verdict!, refusal('rejected'), { note });
		}
		return false;
	}

	async open({ hold, verdict }: Case, seq: number): Promise<void> {
		const { row, callbackUrl } = hold!;
		if (callbackUrl && !this.callbackIds.has(callbackUrl)) {
			this.callbackIds.set(callbackUrl, await joinCallback(this.db, this.keyring, callbackUrl));
		}
		hold!.opened = true;
		this.rows.push({
			...row,
			seq,
			task: verdict!.id!,
			callback_id: callbackUrl ? this.callbackIds.get(callbackUrl)! : null,
		});
	}

	save(): Promise<void> {
		return insertReviews(this.db, this.rows.splice(0));
	}
}
