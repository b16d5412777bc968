import * as z from 'zod';
import type { Decision, Finding, Severity } from '../../../policy/verdict';

export const reportedFinding = z.object({
	severity: z.enum(['low', 'medium', 'high', 'critical']).catch('high'),
});

const CATEGORIES: [name: RegExp, category: string][] = [
	[/^(forbidden_pattern|prompt_injection|injection)$/, 'prompt_injection'],
	[/^pii/, 'personal_data'],
];

const PACE = 'Set a pause of 1500 ms between requests in the credential.';

/** The backend's refusals that are about its set-up or its limits, not about the content. */
const EXPLANATIONS = new Map([
	[
		'sender_not_permitted',
		'The backend denies by default. Give this agent a permission for the receiver there.',
	],
	['circular_reference', 'The Receiver is the sending agent itself. Name another agent.'],
	['payload_too_large', 'The backend takes about 100 KB at most. Send a smaller payload.'],
	['agent_rate_limit_exceeded', `The agent made more calls than the backend allows. ${PACE}`],
	['agentic_fuzzing_burst', `The backend took these quick calls for an attack. ${PACE}`],
	['agent_in_quarantine', `The backend has shut this agent out for 5 minutes. ${PACE}`],
	['tier_limit_reached', "The workspace's inspections for this month are used up."],
	['agent_suspended', 'The backend has suspended this agent. Resume it there.'],
	['stale_request', "This host's clock is more than 5 minutes from the backend's. Check both."],
	['schema_validation_failed', 'The payload does not fit the schema of this task type.'],
]);

/** The backend's details can quote the content, so only a finding's name is kept. */
export function findingOf(name: string, severity: Severity, decision: Decision): Finding {
	const rule = /^[\w-]{1,64}$/.test(name) ? name : 'violation';
	return {
		rule,
		category: CATEGORIES.find(([pattern]) => pattern.test(rule))?.[1] ?? 'backend',
		severity,
		action: decision,
		path: '',
		reason: EXPLANATIONS.get(rule) ?? `The backend reports ${rule}.`,
	};
}
