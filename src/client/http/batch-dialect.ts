import { toFirewallError } from '../../common/errors';
import { finishInTurns } from '../../common/work';
import type { Review, ReviewFilter } from '../../firewall/review';
import type { FirewallEvent } from '../../policy/event';
import { failedVerdict, type Verdict } from '../../policy/verdict';
import { packBatches } from './batches';
import type { Connection } from './connection';
import { asSeenByClient } from './failures';
import type { Dialect } from './remote';
import {
	batchReply,
	listReply,
	MAX_LISTED_REVIEWS,
	PATHS,
	releaseReply,
	reviewSchema,
	statusReply,
	type WireVerdict,
} from './wire';

const EXTRA_MS_PER_RELEASE = 10;

/** Talks to `a2a-firewall serve`. */
export function batchDialect(connection: Connection): Dialect {
	return {
		judge: (events) => judge(connection, events),
		listReviews: (filter) => listReviews(connection, filter),

		async reviewStatus(reviewId) {
			const body = JSON.stringify({ reviewId });
			return (await connection.send({ path: PATHS.reviewStatus, body, reply: statusReply })).status;
		},

		decideReview: (reviewId, decision) =>
			connection.send({
				path: PATHS.decideReview,
				body: JSON.stringify({ ...decision, reviewId }),
				reply: reviewSchema,
				once: true,
			}),

		async releaseReviews(reviewIds, claim) {
			const { releases } = await connection.send({
				path: PATHS.releaseReviews,
				body: JSON.stringify({ reviewIds, claim }),
				reply: releaseReply,
				extraMs: reviewIds.length * EXTRA_MS_PER_RELEASE,
			});
			const fits =
				releases.length === reviewIds.length &&
				releases.every(
					({ reviewId, status, verdict }, index) =>
						reviewId === reviewIds[index] &&
						(status === 'approved' || verdict.decision === 'block'),
				);
			if (!fits) throw connection.unknownReply();
			return releases.map((release) => ({ ...release, verdict: received(release.verdict) }));
		},
	};
}

/** One request after the other: what an event says can bear on those behind it. */
async function judge(connection: Connection, events: FirewallEvent[]): Promise<Verdict[]> {
	const verdicts = new Array<Verdict>(events.length);
	const batches = await finishInTurns(
		packBatches(events, (position, error) => (verdicts[position] = failedVerdict(error))),
	);
	let lastingFailure: unknown;
	for (const { positions, body } of batches) {
		try {
			if (lastingFailure) throw lastingFailure;
			const reply = await connection.send({ path: PATHS.batch, body, reply: batchReply });
			if (reply.verdicts.length !== positions.length) throw connection.unknownReply();
			for (const [index, position] of positions.entries())
				verdicts[position] = received(reply.verdicts[index], events[position]);
		} catch (error) {
			for (const position of positions) verdicts[position] = failedVerdict(error);
			// Any other failure would meet the next request too, perhaps after the same long wait.
			if (toFirewallError(error).code !== 'too_large') lastingFailure = error;
		}
	}
	return verdicts;
}

function received(wire: WireVerdict, event?: FirewallEvent): Verdict {
	if (wire.error) {
		wire.error.code = asSeenByClient(wire.error.code);
		wire.decision = 'block';
	}
	if (!wire.unchanged) return wire;
	const { unchanged, ...verdict } = wire;
	for (const part of unchanged) Object.assign(verdict, { [part]: event?.[part] });
	return verdict;
}

async function listReviews(
	connection: Connection,
	{ limit = 100, offset = 0, ...filter }: ReviewFilter = {},
): Promise<Review[]> {
	const all: Review[] = [];
	for (;;) {
		const page = Math.min(limit - all.length, MAX_LISTED_REVIEWS);
		const body = JSON.stringify({ ...filter, limit: page, offset: offset + all.length });
		const { reviews } = await connection.send({ path: PATHS.listReviews, body, reply: listReply });
		all.push(...reviews);
		if (reviews.length < page || all.length >= limit) return all;
	}
}
