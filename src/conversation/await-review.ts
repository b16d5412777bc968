import { setTimeout as sleep } from 'node:timers/promises';

import type { FirewallEvent } from '../policy/event';
import { failedVerdict, type Verdict } from '../policy/verdict';
import type { Conversation } from './passage';

const POLL_MS = 250;

/** Judges events as one batch, and gives a reviewer a bounded time for those that are held. */
export async function judgeAndWait(
	events: FirewallEvent[],
	conversation: Conversation,
): Promise<Verdict[]> {
	const verdicts = await conversation.client.judge(events);
	if (!verdicts.some(isHeld)) return verdicts;
	return Promise.all(
		verdicts.map((verdict, index) =>
			isHeld(verdict)
				? awaitDecision(events[index], verdict, conversation).catch(failedVerdict)
				: verdict,
		),
	);
}

function isHeld(verdict: Verdict): verdict is Verdict & { reviewId: string } {
	return verdict.decision === 'review' && verdict.reviewId !== undefined;
}

async function awaitDecision(
	event: FirewallEvent,
	held: Verdict & { reviewId: string },
	{ client, reviewWaitMs, hasLeft }: Conversation,
): Promise<Verdict> {
	const deadline = Date.now() + reviewWaitMs;
	while (Date.now() < deadline) {
		await sleep(Math.min(POLL_MS, deadline - Date.now()));
		const status = await client.reviewStatus(held.reviewId);
		// An approval must not be used up for a caller that has left.
		if (hasLeft?.()) break;
		if (status === 'approved' || status === 'rejected') return (await client.judge([event]))[0];
		if (status !== 'pending') {
			return { ...held, decision: 'block', reason: `Its review expired. ${held.reason}` };
		}
	}
	return held;
}
