import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { anyJson } from '../../client/http/wire';
import { isJsonObject, type JsonObject } from '../../common/json';
import { kindOfTask, type FirewallEvent } from '../../policy/event';
import type { Finding } from '../../policy/verdict';
import { route } from '../route';
import { SIGNATURE_PROBLEMS } from '../signatures';
import { problemOf } from './authenticity';
import { agentOf, judgeOne, name, severity } from './common';
import { evidenceIdOf } from './evidence';
import { forRedaction, redacted } from './redaction';

const FINDING_TYPES: Record<string, string | undefined> = {
	prompt_injection: 'injection',
	personal_data: 'pii',
	secret: 'pii',
};

const violation = z.object({
	layer: z.string(),
	violation_type: z.string(),
	severity,
	details: z.object({ rule: z.string(), action: z.string(), path: z.string(), reason: z.string() }),
});

export const inspectRoute = route({
	path: '/v1/firewall/inspect',
	summary: 'Judge one task.',
	access: 'agent',
	body: z.object({
		task_id: z.string().regex(/^[\w:.-]{1,128}$/, 'expected a UUID, or a like id with no spaces'),
		receiver_agent_id: name.describe('The tool, model or agent, in free text.'),
		task_type: name,
		payload: z.custom<JsonObject>(isJsonObject, 'expected an object').meta({ type: 'object' }),
		root_task_id: name.nullish().describe('The session.'),
		review_callback_url: name.nullish(),
		metadata: z.object({ review_callback_url: name.nullish() }).nullish(),
		trace_id: name.nullish(),
		nonce: z.string().max(256).nullish(),
		timestamp: z.union([z.number(), name]).nullish(),
		sender_signature: name.nullish(),
		message_hash: name.nullish(),
	}),
	reply: z.object({
		task_id: z.string(),
		decision: z.enum(['allow', 'block', 'review']),
		allowed_to_proceed: z.boolean().describe('True for allow only.'),
		risk_score: z.number(),
		violations: z.array(violation),
		review_token: z.string().nullable(),
		block_reason: z.string().nullable(),
		latency_ms: z.int(),
		trace_id: z.string(),
		evidence_id: z.string().nullable(),
		idempotent_replay: z.boolean().optional(),
	}),
	async handle(call, services) {
		const startedAt = performance.now();
		const { body } = call;
		const problem = await problemOf(call, services.identities);
		const callbackUrl = body.review_callback_url || body.metadata?.review_callback_url || undefined;
		const event: FirewallEvent = {
			kind: kindOfTask(body.task_type),
			args: body.payload,
			tool: body.receiver_agent_id,
			session: body.root_task_id ?? undefined,
			// A request in doubt is recorded, but must not use up the task id of the real one.
			id: problem ? undefined : body.task_id,
			callerRules: problem && [
				{ id: problem, action: 'block', reason: SIGNATURE_PROBLEMS[problem] },
			],
			review: { callbackUrl },
		};
		const verdict = await judgeOne(event, call, services);
		const { decision, error } = verdict;
		const cause = problem ?? (error?.code === 'too_large' ? 'payload_too_large' : verdict.reason);
		return {
			task_id: body.task_id,
			decision,
			allowed_to_proceed: decision === 'allow',
			risk_score: verdict.riskScore,
			violations: verdict.findings.map(violationOf),
			review_token: decision === 'review' ? (verdict.reviewId ?? null) : null,
			block_reason: decision === 'block' ? cause : null,
			latency_ms: Math.round(performance.now() - startedAt),
			trace_id: body.trace_id ?? randomUUID().replaceAll('-', ''),
			evidence_id: verdict.id ? evidenceIdOf(verdict.id) : null,
			idempotent_replay: verdict.replayed,
		};
	},
});

function violationOf(finding: Finding): z.infer<typeof violation> {
	const { rule, category, severity, action, path, reason, type } = finding;
	const details = { rule, action, path, reason };
	if (category === 'condition')
		return { layer: 'identity', violation_type: rule, severity, details };
	const known = category === 'personal_data' ? `pii_exposure_${type}` : rule;
	return {
		layer: category === 'policy' ? 'policy' : 'rule',
		violation_type: category === 'prompt_injection' ? category : known,
		severity,
		details,
	};
}

export const inspectResponseRoute = route({
	path: '/v1/firewall/inspect-response',
	summary: 'Judge and redact what a tool or a model gave back. What would need review is blocked.',
	access: 'agent',
	body: z.object({
		response_body: anyJson.refine((value) => value !== undefined, 'expected any JSON value'),
		context: name.nullish(),
		redact_pii: z.boolean().nullish().describe('Default: true. Secrets are always redacted.'),
	}),
	reply: z.object({
		agent_id: z.string(),
		context: z.string().nullable(),
		decision: z.enum(['allow', 'block']),
		allowed_to_proceed: z.boolean(),
		findings: z.array(
			z.object({
				type: z.string(),
				severity,
				description: z.string(),
				details: z.object({
					rule: z.string(),
					path: z.string(),
					pattern_type: z.string().optional(),
				}),
			}),
		),
		redacted_body: z.string(),
	}),
	async handle(call, services) {
		const { response_body: content, context = null, redact_pii } = call.body;
		const types = redact_pii === false ? 'secrets' : 'structured';
		const verdict = await judgeOne(
			{
				kind: context === 'llm_completion' ? 'model_output' : 'tool_result',
				...(typeof content === 'string' ? { text: content } : { args: content }),
				...forRedaction({ types, stripHidden: true }, services),
				tool: context ?? undefined,
				review: { skip: true },
			},
			call,
			services,
		);
		const allowed = verdict.decision === 'allow';
		return {
			agent_id: agentOf(call),
			context,
			decision: allowed ? ('allow' as const) : ('block' as const),
			allowed_to_proceed: allowed,
			findings: verdict.findings.map(({ category, severity, reason, rule, path, type }) => ({
				type: FINDING_TYPES[category] ?? category,
				severity,
				description: reason,
				details: { rule, path, pattern_type: type },
			})),
			redacted_body: redacted(verdict),
		};
	},
});
