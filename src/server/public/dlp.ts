import { hash } from 'node:crypto';
import * as z from 'zod';
import { FirewallError } from '../../common/errors';
import { finishInTurns, type Work } from '../../common/work';
import { findInSlices } from '../../detect/slices';
import type { Finder } from '../../policy/finders';
import type { Verdict } from '../../policy/verdict';
import { route, type Route } from '../route';
import { judgeOne, name, publicScope, severity } from './common';
import { forRedaction, redacted } from './redaction';

const MAX_FINDINGS = 1000;
// The protocol has no way to wait for a reviewer here.
const NO_REVIEW = { skip: true };

const finding = z.object({
	pattern_type: z.string(),
	matched_text: z.string().describe('Asterisks only.'),
	confidence: z.number(),
	framework_tags: z.array(z.string()),
	data_class: z.string(),
	span: z.array(z.int()).describe('Start and end, in code points.'),
	violation_type: z.string(),
	severity,
	description: z.string(),
	details: z.object({}),
});

export const dlpRoutes = [
	route({
		path: '/v1/dlp/tokenize',
		summary: 'Replace personal data and secrets with tokens.',
		access: 'agent',
		body: z.object({ text: z.string(), destination: name.nullish() }),
		reply: z.object({ tokenized_text: z.string() }),
		async handle(call, services) {
			const { text, destination } = call.body;
			const scope = publicScope(services);
			const verdict = await judgeOne(
				{ kind: 'tokenize', text, destination: destination ?? undefined, scope, review: NO_REVIEW },
				call,
				services,
			);
			return { tokenized_text: allowedText(verdict) };
		},
	}),

	route({
		path: '/v1/dlp/detokenize',
		summary: 'Restore tokens that /v1/dlp made. One that is unknown or expired is an error.',
		access: 'workspace',
		body: z.object({ text: z.string(), purpose: name }),
		reply: z.object({ text: z.string() }),
		async handle(call, services) {
			const scope = publicScope(services);
			const verdict = await judgeOne(
				{ kind: 'detokenize', ...call.body, scope, review: NO_REVIEW },
				call,
				services,
			);
			return { text: allowedText(verdict) };
		},
	}),

	findingRoute('inspect', 'List the sensitive values in a text, and redact or tokenize them.'),
	findingRoute('classify', 'List the sensitive values in a text, and leave it as it is.'),
];

function allowedText({ decision, text, reason, error, unresolved }: Verdict): string {
	if (decision === 'allow') return text!;
	throw new FirewallError(error?.code ?? (unresolved ? 'bad_request' : 'forbidden'), reason);
}

function findingRoute(operation: 'inspect' | 'classify', summary: string): Route {
	return route({
		path: `/v1/dlp/${operation}`,
		summary,
		access: 'agent',
		body: z.object({
			text: z.string(),
			destination: name.nullish(),
			purpose: name.nullish(),
			tokenize: z.boolean().nullish(),
		}),
		reply: z.object({
			action: z.enum(['allow', 'redact', 'tokenize', 'block']),
			blocked: z.boolean(),
			transformed_text: z.string().nullable(),
			derived: z.boolean(),
			source_digest: z.string(),
			findings: z.array(finding),
		}),
		async handle(call, services) {
			const { text, destination, purpose } = call.body;
			const tokenize = operation === 'inspect' && call.body.tokenize;
			const verdict = await judgeOne(
				{
					kind: 'tokenize',
					text,
					destination: destination ?? 'internal',
					purpose: purpose ?? undefined,
					review: NO_REVIEW,
					...(tokenize ? { scope: publicScope(services) } : forRedaction({}, services)),
				},
				call,
				services,
			);
			if (verdict.error) throw new FirewallError(verdict.error.code, verdict.error.message);

			const { finders } = await services.firewall.core.settings.current();
			const findings = await finishInTurns(findingsOf(text, finders.full, verdict));
			const blocked = verdict.decision !== 'allow';
			const change = tokenize ? ('tokenize' as const) : ('redact' as const);
			const result = operation === 'classify' ? text : tokenize ? verdict.text! : redacted(verdict);
			return {
				action: blocked ? ('block' as const) : findings.length ? change : ('allow' as const),
				blocked,
				transformed_text: blocked ? null : result,
				derived: !blocked && result !== text,
				source_digest: hash('sha256', text),
				findings,
			};
		},
	});
}

function* findingsOf(
	text: string,
	find: Finder,
	verdict: Verdict,
): Work<z.infer<typeof finding>[]> {
	let units = 0;
	let codePoints = 0;
	const codePointsTo = (offset: number): number => {
		for (; units < offset; codePoints++) units += text.codePointAt(units)! > 0xffff ? 2 : 1;
		return codePoints;
	};
	const spans = yield* findInSlices(text, (slice) => find(slice));
	return spans.slice(0, MAX_FINDINGS).map(({ type, start, end }) => {
		const about = verdict.findings.find((each) => each.type === type);
		const span = [codePointsTo(start), codePointsTo(end)];
		return {
			pattern_type: type,
			matched_text: '*'.repeat(span[1] - span[0]),
			// A detector reports only what it has confirmed.
			confidence: 1,
			framework_tags: [],
			data_class: about?.dataClass ?? 'sensitive',
			span,
			violation_type: `pii_exposure_${type}`,
			severity: about?.severity ?? 'low',
			description: about?.reason ?? 'The content holds sensitive data.',
			details: {},
		};
	});
}
