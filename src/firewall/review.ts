import { FirewallError } from '../common/errors';
import type { Json } from '../common/json';
import type { EventKind } from '../policy/event';
import { failedVerdict, type Finding, type Verdict } from '../policy/verdict';

export type ReviewStatus = 'pending' | 'approved' | 'rejected' | 'expired';

export interface CallbackStatus {
	/** `waiting`: a review that shares the callback is still pending. */
	state: 'waiting' | 'sending' | 'delivered' | 'failed' | 'cancelled';
	attempts: number;
	/** Why the last attempt failed, and what to do about it. Never the URL. */
	problem?: string;
}

export interface Review {
	/** Unguessable; the public protocol's `review_token`. */
	id: string;
	/** The id of the event that was held. */
	taskId: string;
	status: ReviewStatus;
	kind: EventKind;
	agent: string;
	session: string;
	tool: string;
	surface: string;
	/** The working directory of a call. */
	cwd?: string;
	reason: string;
	riskScore: number;
	findings: Finding[];
	/** What is held, with its secrets masked. For the reviewer's eyes. */
	content: Json;
	/** In a list, long content is cut to the start of its JSON text. */
	contentCut?: boolean;
	/** A short form with personal data masked too. For chat, mail and logs. */
	summary: string;
	/** ISO 8601, as are the other times. */
	createdAt: string;
	expiresAt: string;
	decidedAt?: string;
	reviewer?: string;
	note?: string;
	callback?: CallbackStatus;
}

export interface ReviewFilter {
	/** Default: `pending`, oldest first. Any other choice lists the newest first. */
	status?: ReviewStatus | 'decided';
	agent?: string;
	session?: string;
	/** Default: 100. */
	limit?: number;
	offset?: number;
}

export interface ReviewDecision {
	decision: 'approve' | 'reject';
	reviewer: string;
	note?: string;
}

/** Programs written in plain JavaScript can pass any word. */
export function checkDecision(decision: string): void {
	if (decision !== 'approve' && decision !== 'reject')
		throw new FirewallError('bad_request', 'The decision must be "approve" or "reject".');
}

export const APPROVED_REASON = 'A reviewer approved this.';

export interface Release {
	reviewId: string;
	/** `used`: the approval was released before, under another claim. */
	status: ReviewStatus | 'used' | 'unknown';
	reviewer?: string;
	note?: string;
	/** `allow`, with the content as Allow would have had it, or `block` with the reason. */
	verdict: Verdict;
}

/** What becomes of reviews that could not be released. */
export function failedReleases(reviewIds: string[], cause: unknown): Release[] {
	return reviewIds.map((reviewId) => ({
		reviewId,
		status: 'unknown',
		verdict: failedVerdict(cause),
	}));
}
