import * as z from 'zod';
import {
	listReply,
	MAX_LISTED_REVIEWS,
	PATHS,
	releaseReply,
	reviewSchema,
	statusReply,
} from '../../client/http/wire';
import { route } from '../route';
import { checkSignature } from '../signatures';

const MAX_RELEASES = 100_000;

// Ids travel in the body, where the logs of proxies do not see them.
export const reviewRoutes = [
	route({
		path: PATHS.listReviews,
		summary: 'List reviews: by default the pending ones, oldest first.',
		access: 'workspace',
		body: z.object({
			status: z.enum([...reviewSchema.shape.status.options, 'decided']).optional(),
			agent: z.string().optional(),
			session: z.string().optional(),
			limit: z.int().min(0).max(MAX_LISTED_REVIEWS).optional(),
			offset: z.int().min(0).optional(),
		}),
		reply: listReply,
		handle: async ({ body }, { firewall }) => ({ reviews: await firewall.reviews.list(body) }),
	}),

	route({
		path: PATHS.reviewStatus,
		summary: 'Ask how a review stands. This uses nothing up.',
		access: 'agent',
		body: z.object({ reviewId: z.string() }),
		reply: statusReply,
		handle: async ({ body }, { firewall }) => ({
			status: await firewall.reviews.status(body.reviewId),
		}),
	}),

	route({
		path: PATHS.decideReview,
		summary: 'Approve or reject a pending review.',
		access: 'workspace',
		body: z.object({
			reviewId: z.string(),
			decision: z.enum(['approve', 'reject']),
			reviewer: z.string().optional().describe("Default: the key's name."),
			note: z.string().optional(),
		}),
		reply: reviewSchema,
		handle: ({ body: { reviewId, decision, reviewer, note }, key }, { firewall }) =>
			firewall.reviews.decide(reviewId, { decision, reviewer: reviewer || key.name, note }),
	}),

	route({
		path: PATHS.releaseReviews,
		summary: 'End the wait for reviews. An approval is released to one claim only.',
		access: 'agent',
		body: z.object({ reviewIds: z.array(z.string()).max(MAX_RELEASES), claim: z.string() }),
		reply: releaseReply,
		async handle(call, { firewall, identities }) {
			const { body, caller } = call;
			const refusal = (await checkSignature(PATHS.releaseReviews, call, identities))(caller.agent);
			if (refusal) throw refusal;
			return { releases: await firewall.reviews.release(body.reviewIds, body.claim, caller) };
		},
	}),
];
