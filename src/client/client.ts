import type {
	Release,
	Review,
	ReviewDecision,
	ReviewFilter,
	ReviewStatus,
} from '../firewall/review';
import type { FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';

/** The firewall, built in or on a server. Unless a method says otherwise, it throws `FirewallError`. */
export interface FirewallClient {
	/**
	 * One verdict for each event, in order, after their trail records are committed.
	 * Never rejects: an event that cannot be judged gets `block`, with `error` set.
	 */
	judge(events: FirewallEvent[]): Promise<Verdict[]>;

	listReviews(filter?: ReviewFilter): Promise<Review[]>;

	/** For callers that poll. It uses nothing up. */
	reviewStatus(reviewId: string): Promise<ReviewStatus | 'unknown'>;

	/** Throws `conflict` if the review is no longer pending, `not_found` if there is none. */
	decideReview(reviewId: string, decision: ReviewDecision): Promise<Review>;

	/**
	 * Ends the wait for these reviews. An approval is used up, and allows unless a block rule or the
	 * kill switch now applies; a review that is still pending expires. A repeat with the same
	 * `claim` gives the same answer. Never rejects: a failure gives a `block` verdict.
	 */
	releaseReviews(reviewIds: string[], claim: string): Promise<Release[]>;

	close(): Promise<void>;
}
