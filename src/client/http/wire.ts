import * as z from 'zod';
import { ERROR_CODES } from '../../common/errors';
import type { Json } from '../../common/json';
import type { Release, Review } from '../../firewall/review';
import { EVENT_KINDS } from '../../policy/event';
import type { Finding } from '../../policy/verdict';

// What our server and its client agree on.

export const PATHS = {
	health: '/health',
	batch: '/v1/batch',
	listReviews: '/v1/reviews/list',
	reviewStatus: '/v1/reviews/status',
	decideReview: '/v1/reviews/decide',
	releaseReviews: '/v1/reviews/release',
} as const;

/** Holds the `ErrorCode` of a refusal, whose body has the public protocol's shape. */
export const ERROR_HEADER = 'x-a2a-error';

/** Room for an item of the largest size, its carried copy and their escapes. */
export const MAX_BODY_BYTES = 64 * 1024 * 1024;
export const MAX_BATCH_EVENTS = 5000;
export const MAX_LISTED_REVIEWS = 1000;

export const CONTENT_PARTS = ['text', 'args', 'carried'] as const;
/** Lists that the events of a batch share, and that are sent once. */
export const SHARED_LISTS = ['otherScopes', 'otherSessions'] as const;

export const anyJson = z.custom<Json>();
const decision = z.enum(['allow', 'block', 'review']);
const reviewStatus = z.enum(['pending', 'approved', 'rejected', 'expired']);

export const healthSchema = z.object({
	status: z.literal('ok'),
	version: z.string().optional(),
	service: z.string().optional(),
	batch: z.boolean().optional().describe(`Whether ${PATHS.batch} is served.`),
});

const findingSchema = z.object({
	rule: z.string(),
	category: z.string(),
	severity: z.enum(['low', 'medium', 'high', 'critical']),
	action: decision,
	path: z.string(),
	reason: z.string(),
	type: z.string().optional(),
	dataClass: z.string().optional(),
}) satisfies z.ZodType<Finding>;

const verdictSchema = z.object({
	decision,
	riskScore: z.number(),
	findings: z.array(findingSchema),
	reason: z.string(),
	warned: z.enum(['block', 'review']).optional(),
	text: z.string().optional(),
	args: anyJson.optional(),
	carried: anyJson.optional(),
	unchanged: z
		.array(z.enum(CONTENT_PARTS))
		.optional()
		.describe('Parts that are left out because they are as they were sent.'),
	masked: z.record(z.string(), z.number()).optional(),
	values: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
	hiddenRemoved: z.number().optional(),
	restored: z.number().optional(),
	unresolved: z.array(z.string()).optional(),
	id: z.string().optional(),
	reviewId: z.string().optional(),
	note: z.string().optional(),
	replayed: z.boolean().optional(),
	revision: z.string().optional(),
	error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }).optional(),
});

export type WireVerdict = z.infer<typeof verdictSchema>;

export const reviewSchema = z.object({
	id: z.string(),
	taskId: z.string(),
	status: reviewStatus,
	kind: z.enum(EVENT_KINDS),
	agent: z.string(),
	session: z.string(),
	tool: z.string(),
	surface: z.string(),
	cwd: z.string().optional(),
	reason: z.string(),
	riskScore: z.number(),
	findings: z.array(findingSchema),
	content: anyJson,
	contentCut: z.boolean().optional(),
	summary: z.string(),
	createdAt: z.string(),
	expiresAt: z.string(),
	decidedAt: z.string().optional(),
	reviewer: z.string().optional(),
	note: z.string().optional(),
	callback: z
		.object({
			state: z.enum(['waiting', 'sending', 'delivered', 'failed', 'cancelled']),
			attempts: z.number(),
			problem: z.string().optional(),
		})
		.optional(),
}) satisfies z.ZodType<Review>;

const releaseSchema = z.object({
	reviewId: z.string(),
	status: z.enum([...reviewStatus.options, 'used', 'unknown']),
	reviewer: z.string().optional(),
	note: z.string().optional(),
	verdict: verdictSchema,
}) satisfies z.ZodType<Release>;

export const batchReply = z.object({ verdicts: z.array(verdictSchema) });
export const listReply = z.object({ reviews: z.array(reviewSchema) });
export const statusReply = z.object({ status: z.enum([...reviewStatus.options, 'unknown']) });
export const releaseReply = z.object({ releases: z.array(releaseSchema) });
