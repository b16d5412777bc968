import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { FirewallError } from '../../../common/errors';
import { jsonText } from '../../../common/json-text';
import { shorten } from '../../../firewall/judge/outline';
import {
	APPROVED_REASON,
	checkDecision,
	failedReleases,
	type Release,
	type Review,
	type ReviewDecision,
	type ReviewFilter,
} from '../../../firewall/review';
import { refusal } from '../../../firewall/reviews/refusal';
import { kindOfTask } from '../../../policy/event';
import { HttpFailure } from '../failures';
import { anyJson } from '../wire';
import type { Backend } from './backend';
import { cannot } from './limits';
import { redactLocally } from './local-masking';

const LIFE_MS = 30 * 60_000;
const TOKEN = /^[\w-]+$/;

const time = z.string().transform(Date.parse).pipe(z.number());
const decided = z.enum(['approved', 'rejected']);
const pendingItem = z.object({
	task_id: z.string(),
	review_token: z.string(),
	expires_at: time,
	task_type: z.string().nullish(),
	risk_score: z.number().nullish(),
	payload: anyJson.optional(),
	decision_reason: z.string().nullish(),
});
const statusReply = z.object({
	status: z.enum(['pending', ...decided.options]),
	reviewer_notes: z.string().nullish(),
});

// The backend never uses an approval up, so this process at least does not release one twice.
const claims = new LRUCache<string, string>({ max: 10_000 });

export async function listReviews(
	backend: Backend,
	{ status = 'pending', agent, session, limit = 100, offset = 0 }: ReviewFilter = {},
): Promise<Review[]> {
	if (status !== 'pending' || agent || session)
		throw cannot('filter its reviews', 'List all the pending ones');
	return Promise.all((await pendingItems(backend)).slice(offset, offset + limit).map(toReview));
}

export async function statusOf(
	backend: Backend,
	token: string,
): Promise<z.infer<typeof statusReply> | undefined> {
	if (!TOKEN.test(token)) return undefined;
	try {
		return await backend.send({ path: `/v1/review/${token}/status`, reply: statusReply });
	} catch (error) {
		if (error instanceof HttpFailure && error.code === 'not_found') return undefined;
		throw error;
	}
}

export async function decideReview(
	backend: Backend,
	id: string,
	{ decision, reviewer, note }: ReviewDecision,
): Promise<Review> {
	// The backend would take any other word for a rejection.
	checkDecision(decision);
	const token = id.trim();
	const item = (await pendingItems(backend)).find(({ review_token }) => review_token === token);
	if (!item) {
		const known = await statusOf(backend, token);
		throw known
			? new FirewallError('conflict', `Already ${known.status}`)
			: new FirewallError('not_found', 'There is no such review. List the pending ones.');
	}
	const { status, decided_at } = await backend.send({
		path: `/v1/review/${token}/decide`,
		body: JSON.stringify({ action: decision, notes: note }),
		reply: z.object({ status: decided, decided_at: time }),
		once: true,
	});
	const decidedAt = new Date(decided_at).toISOString();
	return { ...(await toReview(item)), status, decidedAt, reviewer, note };
}

export function releaseReviews(backend: Backend, ids: string[], claim: string): Promise<Release[]> {
	const named = new Set<string>();
	const release = async (reviewId: string): Promise<Release> => {
		const namedTwice = named.has(reviewId);
		named.add(reviewId);
		const { status = 'unknown', reviewer_notes } = (await statusOf(backend, reviewId)) ?? {};
		const about = { reviewId, note: reviewer_notes ?? undefined };
		if (status !== 'approved') {
			const ended = status === 'pending' ? 'expired' : status;
			return { ...about, status: ended, verdict: refusal(ended) };
		}
		if (namedTwice || (claims.get(reviewId) ?? claim) !== claim)
			return { ...about, status: 'used', verdict: refusal('used') };
		claims.set(reviewId, claim);
		return {
			...about,
			status,
			verdict: { decision: 'allow', riskScore: 0, findings: [], reason: APPROVED_REASON },
		};
	};
	return backend.map(ids, release, (error, reviewId) => failedReleases([reviewId], error)[0]);
}

function pendingItems(backend: Backend): Promise<z.infer<typeof pendingItem>[]> {
	return backend.send({ path: '/v1/review', reply: z.array(pendingItem) });
}

async function toReview(item: z.infer<typeof pendingItem>): Promise<Review> {
	const payload = item.payload ?? {};
	return {
		id: item.review_token,
		taskId: item.task_id,
		status: 'pending',
		kind: kindOfTask(item.task_type ?? ''),
		agent: '',
		session: '',
		tool: '',
		surface: '',
		reason: String(await redactLocally(item.decision_reason ?? 'The backend held this.', 'all')),
		riskScore: item.risk_score ?? 0,
		findings: [],
		content: await redactLocally(payload, 'secrets'),
		summary: shorten(jsonText(await redactLocally(payload, 'all'))),
		createdAt: new Date(item.expires_at - LIFE_MS).toISOString(),
		expiresAt: new Date(item.expires_at).toISOString(),
	};
}
