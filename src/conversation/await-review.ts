import { setTimeout as sleep } from 'node:timers/promises';

import type { FirewallClient } from '../client/client';
import type { ReviewStatus } from '../firewall/review';
import type { FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';
import type { Conversation } from './passage';

const POLL_MS = 500;

/** Judges events as one batch, and gives a reviewer a bounded time for those that are held. */
export async function judgeAndWait(
	events: FirewallEvent[],
	conversation: Conversation,
): Promise<Verdict[]> {
	const verdicts = await conversation.client.judge(events);
	if (!verdicts.some(isHeld)) return verdicts;
	return Promise.all(
		verdicts.map((verdict, index) =>
			isHeld(verdict) ? awaitDecision(events[index], verdict, conversation) : verdict,
		),
	);
}

function isHeld(verdict: Verdict): verdict is Verdict & { reviewId: string } {
	return verdict.decision === 'review' && verdict.reviewId !== undefined;
}

async function awaitDecision(
	event: FirewallEvent,
	held: Verdict & { reviewId: string },
	{ client, reviewWaitMs, hasLeft, singleRun }: Conversation,
): Promise<Verdict> {
	const status = await statusAfterWait(client, held.reviewId, reviewWaitMs, hasLeft);
	if (status === 'pending') return singleRun ? withdraw(client, held) : held;
	if (status === 'approved' || status === 'rejected') return (await client.judge([event]))[0];
	return { ...held, decision: 'block', reason: `Its review expired. ${held.reason}` };
}

/** A later approval would have no session to pass in, so the review leaves the queue. */
async function withdraw(
	client: FirewallClient,
	held: Verdict & { reviewId: string },
): Promise<Verdict> {
	const [{ verdict }] = await client.releaseReviews([held.reviewId], held.id ?? held.reviewId);
	if (verdict.decision === 'allow') return verdict;
	const reason = `It needed approval, and none came within the Review Wait. ${held.reason}`;
	return { ...held, decision: 'block', reason };
}

/** Waits until a review is settled, the time is up, or the caller has left. Never rejects. */
export async function statusAfterWait(
	client: FirewallClient,
	reviewId: string,
	waitMs: number,
	hasLeft?: () => boolean,
): Promise<ReviewStatus | 'unknown'> {
	const deadline = Date.now() + waitMs;
	while (Date.now() < deadline) {
		await sleep(Math.min(POLL_MS, deadline - Date.now()));
		// A server that restarts meanwhile is no reason to give up.
		const status = await client.reviewStatus(reviewId).catch(() => 'pending' as const);
		// An approval must not be used up for a caller that has left.
		if (hasLeft?.()) break;
		if (status !== 'pending') return status;
	}
	return 'pending';
}
