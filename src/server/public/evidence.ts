import * as z from 'zod';
import { canonicalJson } from '../../client/http/canonical-json';
import { FirewallError } from '../../common/errors';
import type { Firewall } from '../../firewall/firewall';
import type { TrailRecord } from '../../firewall/trail/record';
import { route, type Call } from '../route';
import { timeText } from './common';

const PREFIX = 'decision-';
const ENVELOPE_VERSION = '1.0';

export const evidenceIdOf = (taskId: string): string => PREFIX + taskId;

// An envelope is made from the trail when it is asked for, so that judging signs nothing extra.
export const evidenceRoutes = [
	route({
		path: '/v1/evidence/:id',
		summary: "A signed statement of a verdict. An agent key gets its own agent's only.",
		access: 'agent',
		reply: z.object({
			decision_id: z.string(),
			task_id: z.string(),
			final_action: z.string(),
			risk_score: z.number(),
			envelope_version: z.string(),
			signature: z.string(),
			signer_public_key: z.string(),
			envelope: z.looseObject({ signature: z.string() }),
			created_at: z.string(),
		}),
		async handle(call, { firewall }) {
			const record = await recordOf(call, firewall);
			if (!(await isIntact(record, firewall))) {
				throw new FirewallError(
					'conflict',
					'The trail was altered, so nothing is signed for it. Run "a2a-firewall trail verify".',
				);
			}
			const { id, keyring } = firewall.core;
			const envelope = envelopeOf(record, id);
			const signature = keyring.sign(canonicalJson(JSON.stringify(envelope)));
			return {
				decision_id: evidenceIdOf(record.task!),
				task_id: record.task!,
				final_action: actionOf(record),
				risk_score: record.detail.risk ?? 0,
				envelope_version: ENVELOPE_VERSION,
				signature,
				signer_public_key: keyring.publicKey,
				envelope: { ...envelope, signature },
				created_at: timeText(record.time),
			};
		},
	}),

	route({
		path: '/v1/evidence/:id/verify',
		summary: "Whether the chain leads from the verdict's record to the trail's signed end.",
		access: 'agent',
		reply: z.object({
			decision_id: z.string(),
			checks: z.object({ signature_valid: z.boolean() }),
			valid: z.boolean(),
		}),
		async handle(call, { firewall }) {
			const valid = await isIntact(await recordOf(call, firewall), firewall);
			return { decision_id: call.param('id'), checks: { signature_valid: valid }, valid };
		},
	}),
];

async function recordOf({ param, caller }: Call, { trail }: Firewall): Promise<TrailRecord> {
	const task = new RegExp(`^${PREFIX}([\\w:.-]+)$`).exec(param('id'))?.[1];
	const [record] = task ? await trail.list({ task, agent: caller.agent }) : [];
	if (!record) throw new FirewallError('not_found', 'Evidence envelope not found');
	return record;
}

async function isIntact({ seq }: TrailRecord, { trail }: Firewall): Promise<boolean> {
	const [previous] = await trail.list({ before: seq, limit: 1 });
	return (await trail.verify({ after: previous })).valid;
}

const actionOf = ({ decision }: TrailRecord): string =>
	decision === 'warned' ? 'allow' : decision;

function envelopeOf(record: TrailRecord, workspaceId: string): object {
	const { task, time, hash, agent, tool, detail } = record;
	return {
		envelope_version: ENVELOPE_VERSION,
		decision_id: evidenceIdOf(task!),
		workspace_id: workspaceId,
		task_id: task,
		timestamp: new Date(time).toISOString(),
		nonce: hash,
		// The trail does not say which releases judged a record.
		policy_version: null,
		detector_versions: {},
		input_hashes: { content: detail.digest },
		redacted_evidence: { summary: detail.summary },
		rule_outputs: detail.findings ?? [],
		model_evaluator_identity: null,
		risk_aggregation: { risk_score: detail.risk },
		authorization_chain: [{ sender: agent, receiver: tool }],
		final_action: actionOf(record),
		reason: detail.reason ?? null,
	};
}
