import { FirewallError } from '../../../common/errors';
import { restores } from '../../../firewall/judge/read';
import { plainFinding } from '../../../policy/decide';
import { EVENT_KINDS, type FirewallEvent } from '../../../policy/event';
import { failedVerdict, type Verdict } from '../../../policy/verdict';
import type { Connection } from '../connection';
import type { Dialect } from '../remote';
import { Backend } from './backend';
import { Inspector } from './inspect';
import { inspectResponse } from './inspect-response';
import { cannot } from './limits';
import { decideReview, listReviews, releaseReviews, statusOf } from './reviews';
import { restore, tokenize } from './tokens';

/** Talks to the public A2A Firewall backend. What its protocol cannot do is blocked. */
export function publicDialect(connection: Connection, minIntervalMs?: number): Dialect {
	const backend = new Backend(connection, minIntervalMs);
	const inspector = new Inspector(backend);
	return {
		judge: (events) =>
			backend.map(events, (event) => judge(event, backend, inspector), failedVerdict),
		listReviews: (filter) => listReviews(backend, filter),
		reviewStatus: async (id) => (await statusOf(backend, id))?.status ?? 'unknown',
		decideReview: (id, decision) => decideReview(backend, id, decision),
		releaseReviews: (ids, claim) => releaseReviews(backend, ids, claim),
	};
}

const allowed = (): Verdict => ({
	decision: 'allow',
	riskScore: 0,
	findings: [],
	reason: 'The backend allowed this.',
});

function blocked(rule: string, category: string, reason: string): Verdict {
	const findings = [plainFinding(rule, category, 'block', reason)];
	return { decision: 'block', riskScore: 1, findings, reason };
}

async function judge(
	event: FirewallEvent,
	backend: Backend,
	inspector: Inspector,
): Promise<Verdict> {
	const { kind, mask, callerRules = [] } = event;
	if (!EVENT_KINDS.includes(kind))
		throw new FirewallError('bad_request', `The kind must be one of: ${EVENT_KINDS.join(', ')}.`);
	// Older releases have no route for a tool's result, and their Guard works all the same.
	if (event.surface === 'credential-test') return inspector.senderOf().then(allowed);

	const blockRule = callerRules.find(({ action }) => action === 'block');
	if (blockRule) return blocked(blockRule.id, 'condition', blockRule.reason);
	if (callerRules.length) throw cannot("hold an item for a node's own condition");
	if (mask?.returnValues || mask?.knownTokens?.length)
		throw cannot("keep the tokens of an agent's conversation");

	if (kind === 'tokenize') return { ...allowed(), ...(await tokenize(backend, event)) };
	if (kind === 'tool_result' || kind === 'model_output') {
		if (restores(event)) throw cannot('restore tokens in a result');
		return inspectResponse(backend, event);
	}

	if (kind === 'detokenize' && !event.purpose?.trim())
		throw new FirewallError('bad_request', 'Restoring tokens needs a purpose. Say what it is.');
	const restored = restores(event) ? await restore(backend, event) : undefined;
	if (restored?.unresolved) {
		const reason =
			'The backend does not know some of the tokens. It forgets them when it restarts; tokenize again.';
		return { ...blocked('unresolved-token', 'token', reason), ...restored };
	}
	if (kind === 'detokenize') return { ...allowed(), ...restored };

	const masked =
		mask && (await tokenize(backend, { ...event, mask: { types: 'structured', ...mask } }));
	const verdict = await inspector.inspect({ ...event, ...restored });
	// An approval there is a bare status: it hands no content back, and lets no repeat pass.
	if (verdict.decision === 'review' && (restored || event.review?.passOnRepeat))
		throw cannot('hold a call of an agent for review, as its rules ask here');
	return { ...verdict, ...masked, ...(verdict.decision === 'allow' && restored) };
}
