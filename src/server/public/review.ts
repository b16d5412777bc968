import * as z from 'zod';
import { anyJson, MAX_LISTED_REVIEWS } from '../../client/http/wire';
import { FirewallError } from '../../common/errors';
import { route } from '../route';
import { timeText } from './common';

export const publicReviewRoutes = [
	route({
		path: '/v1/review',
		summary: `The oldest ${MAX_LISTED_REVIEWS} pending reviews.`,
		access: 'workspace',
		reply: z.array(
			z.object({
				id: z.string(),
				task_id: z.string(),
				review_token: z.string(),
				review_callback_url: z.null().describe('A resume URL is a secret, so it is not shown.'),
				expires_at: z.string(),
				task_type: z.string(),
				risk_score: z.number(),
				payload: anyJson,
				decision_reason: z.string(),
			}),
		),
		handle: async (_call, { firewall }) =>
			(await firewall.reviews.list({ limit: MAX_LISTED_REVIEWS })).map((review) => ({
				id: review.id,
				task_id: review.taskId,
				review_token: review.id,
				review_callback_url: null,
				expires_at: timeText(review.expiresAt),
				task_type: review.kind,
				risk_score: review.riskScore,
				payload: review.content,
				decision_reason: review.reason,
			})),
	}),

	route({
		path: '/v1/review/:token/status',
		summary: 'Ask how a review stands. One that expired counts as rejected.',
		access: 'open',
		reply: z.object({
			status: z.enum(['pending', 'approved', 'rejected']),
			reviewer_notes: z.string().nullable(),
		}),
		async handle({ param }, { firewall }) {
			const review = await firewall.reviews.get(param('token'));
			if (!review) throw new FirewallError('not_found', 'Review token not found');
			const { status, note = null, agent } = review;
			if (status === 'expired')
				return { status: 'rejected' as const, reviewer_notes: 'Nobody decided in time.' };
			// These clients act on the status alone, with no release that would judge again.
			const { suspendedAgents } = await firewall.core.settings.current();
			if (status === 'approved' && suspendedAgents.has(agent.toLowerCase()))
				return { status: 'rejected' as const, reviewer_notes: 'The agent is suspended.' };
			return { status, reviewer_notes: note };
		},
	}),

	route({
		path: '/v1/review/:token/decide',
		summary: 'Approve or reject a pending review.',
		access: 'workspace',
		body: z.object({ action: z.enum(['approve', 'reject']), notes: z.string().nullish() }),
		reply: z.object({ status: z.string(), decided_at: z.string() }),
		async handle({ param, body, key }, { firewall }) {
			const { status, decidedAt } = await firewall.reviews.decide(param('token'), {
				decision: body.action,
				reviewer: key.name,
				note: body.notes ?? undefined,
			});
			return { status, decided_at: timeText(decidedAt!) };
		},
	}),
];
