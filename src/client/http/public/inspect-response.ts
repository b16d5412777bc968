import * as z from 'zod';
import { finishInTurns } from '../../../common/work';
import { readTree } from '../../../firewall/judge/read';
import type { FirewallEvent } from '../../../policy/event';
import type { Decision, Finding, Verdict } from '../../../policy/verdict';
import type { Backend } from './backend';
import { findingOf, reportedFinding } from './findings';
import { maskLocally, placeholder } from './local-masking';
import { rewriteLeaves } from './texts';

const replySchema = z.object({
	decision: z.enum(['allow', 'block']),
	findings: z.array(reportedFinding.extend({ type: z.string() })),
	redacted_body: z.string(),
});

/** Values are redacted, not tokenized: that is all that this route of the backend does. */
export async function inspectResponse(backend: Backend, event: FirewallEvent): Promise<Verdict> {
	const { kind, mask } = event;
	const redact_pii = Boolean(mask) && mask?.types !== 'secrets';
	const context = kind === 'model_output' ? 'llm_completion' : 'tool_result';
	const ask = (response_body: string): Promise<z.infer<typeof replySchema>> =>
		backend.post(
			'/v1/firewall/inspect-response',
			{ response_body, context, redact_pii },
			replySchema,
		);

	const tree = await finishInTurns(readTree(event));
	const judged = tree.leaves.filter((leaf) => leaf.judged);
	const carried = tree.leaves.filter((leaf) => !leaf.judged);
	let decision = 'block' as Decision;
	let findings: Finding[] = [];
	await rewriteLeaves(tree, judged, async (text) => {
		const reply = await ask(text);
		decision = reply.decision;
		findings = reply.findings.map((each) => findingOf(each.type, each.severity, decision));
		return redact_pii ? reply.redacted_body : text;
	});
	if (redact_pii && carried.length)
		await rewriteLeaves(tree, carried, async (text) => (await ask(text)).redacted_body);

	const names = [...new Set(findings.map(({ rule }) => rule))].join(', ');
	return {
		decision,
		// This route gives no score.
		riskScore: decision === 'allow' ? 0 : 1,
		findings,
		reason:
			decision === 'allow' ? 'The backend allowed this.' : `The backend blocked this (${names}).`,
		...(mask && (await maskLocally({ ...tree.result(), mask }, placeholder))),
	};
}
