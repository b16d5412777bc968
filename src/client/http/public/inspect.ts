import { hash, randomUUID } from 'node:crypto';
import * as z from 'zod';
import { FirewallError } from '../../../common/errors';
import { isJsonObject } from '../../../common/json';
import { jsonText } from '../../../common/json-text';
import { finishInTurns } from '../../../common/work';
import { contentOf } from '../../../firewall/judge/outline';
import { readTree } from '../../../firewall/judge/read';
import type { FirewallEvent } from '../../../policy/event';
import type { Verdict } from '../../../policy/verdict';
import { canonicalJson } from '../canonical-json';
import { HttpFailure } from '../failures';
import { messageHash } from '../signing';
import type { Backend } from './backend';
import { findingOf, reportedFinding } from './findings';
import { cannot } from './limits';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const replySchema = z.object({
	task_id: z.string(),
	decision: z.enum(['allow', 'block', 'review', 'rate_limited']),
	risk_score: z.number(),
	violations: z.array(reportedFinding.extend({ violation_type: z.string() })),
	review_token: z.string().nullish(),
});

type Reply = z.infer<typeof replySchema>;
type Headers = Record<string, string>;

/** Asks `/v1/firewall/inspect`, and remembers for one run what it learns of the backend. */
export class Inspector {
	private readonly senders = new Map<string | undefined, Promise<string>>();
	private readonly wrongReceivers = new Set<string>();
	private refusesCallbacks = false;

	constructor(private readonly backend: Backend) {}

	async inspect(event: FirewallEvent): Promise<Verdict> {
		await finishInTurns(readTree(event));
		const reply = await this.ask(event);
		const decision = reply.decision === 'rate_limited' ? 'block' : reply.decision;
		const findings = reply.violations.map(({ violation_type, severity }) =>
			findingOf(violation_type, severity, decision),
		);
		const reasons = new Set(decision === 'allow' ? [] : findings.map(({ reason }) => reason));
		if (decision === 'review' && this.refusesCallbacks)
			reasons.add('It calls no private address back, so give the Wait node a time limit.');
		return {
			decision,
			riskScore: reply.risk_score,
			findings,
			reason: [...reasons].join(' ') || `The backend's decision is ${reply.decision}.`,
			id: reply.task_id,
			reviewId: (decision === 'review' && reply.review_token) || undefined,
		};
	}

	/** The id of the agent that the key speaks for. Asking for it also tries the key. */
	senderOf(headers: Headers = {}): Promise<string> {
		const named = headers['x-agent-id'];
		if (!this.senders.has(named)) {
			const reply = z.object({ id: z.string() }).transform(({ id }) => id);
			this.senders.set(named, this.backend.send({ path: '/v1/agents/me', headers, reply }));
		}
		return this.senders.get(named)!;
	}

	private async ask(event: FirewallEvent): Promise<Reply> {
		const { tool, agent = '', session, review } = event;
		const receiver = tool?.trim() || agent;
		if (!receiver) throw cannot('judge without a Receiver', 'Enter the id of one of its agents');
		if (this.wrongReceivers.has(receiver)) throw wrongReceiver();
		const headers: Headers = receiver !== agent && UUID.test(agent) ? { 'x-agent-id': agent } : {};
		const content = contentOf(event);
		const payload = isJsonObject(content) ? content : { content };
		const callbackUrl = this.refusesCallbacks ? undefined : review?.callbackUrl;
		// Always new: to an id that it knows, the backend gives the old verdict for any content.
		const taskId = randomUUID();
		const body = jsonText({
			task_id: taskId,
			root_task_id: session ? uuidOf(session) : taskId,
			receiver_agent_id: receiver,
			task_type: event.taskType ?? event.kind,
			payload,
			review_callback_url: callbackUrl,
			nonce: randomUUID(),
			...(await this.signatureOf(payload, receiver, headers)),
		});
		try {
			const request = { path: '/v1/firewall/inspect', body, headers, reply: replySchema };
			return await this.backend.send(request);
		} catch (error) {
			const status = error instanceof HttpFailure && error.facts.status;
			// The backend refuses a private callback address even for an item that needs no review.
			if (status === 422 && callbackUrl) {
				this.refusesCallbacks = true;
				return this.ask(event);
			}
			if (status !== 500) throw error;
			// That is also its answer to a wrong receiver, which must not count as an outage.
			await this.senderOf(headers);
			if (!UUID.test(receiver)) this.wrongReceivers.add(receiver);
			throw wrongReceiver();
		}
	}

	private async signatureOf(payload: object, receiver: string, headers: Headers): Promise<object> {
		const { signer } = this.backend.connection;
		const timestamp = Date.now() / 1000;
		if (!signer) return { timestamp };
		const sender = await this.senderOf(headers);
		const canonical = canonicalJson(jsonText(payload));
		const message = messageHash({ payload: canonical, receiver, sender, timestamp });
		return {
			timestamp,
			message_hash: message.toString('hex'),
			sender_signature: signer.sign(message),
		};
	}
}

function wrongReceiver(): FirewallError {
	return new FirewallError(
		'bad_request',
		'The backend runs, but fails on this item (HTTP 500). It does so when the Receiver is not the UUID of an agent that is registered there.',
	);
}

/** The backend fails on any other form of id. */
function uuidOf(name: string): string {
	if (UUID.test(name)) return name;
	return hash('sha256', name).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
