import { LRUCache } from 'lru-cache';
import { canonicalJson } from '../../client/http/canonical-json';
import { isSignedBy, messageHash } from '../../client/http/signing';
import { MAX_CLOCK_SKEW_MS, type Identities } from '../../firewall/identities';
import type { Call } from '../route';
import { isFresh, type SignatureProblem } from '../signatures';
import { agentOf } from './common';

const MAX_NONCES = 20_000;

interface Claims {
	task_id: string;
	receiver_agent_id: string;
	timestamp?: number | string | null;
	nonce?: string | null;
	sender_signature?: string | null;
	message_hash?: string | null;
}

// Anyone can change a nonce that is not signed, so it catches mistakes only, and memory will do.
const taskByNonce = new LRUCache<string, string>({ max: MAX_NONCES, ttl: 2 * MAX_CLOCK_SKEW_MS });

/** Why an inspect request may not be taken as this agent's own and new, if there is a reason. */
export async function problemOf(
	call: Call<Claims>,
	identities: Identities,
): Promise<SignatureProblem | undefined> {
	const { task_id, timestamp, nonce, sender_signature, message_hash } = call.body;
	const agent = agentOf(call);
	const time = timeOf(timestamp);
	if (!Number.isNaN(time) && !isFresh(time)) return 'stale_request';
	if (nonce) {
		const owned = `${call.key.id} ${nonce}`;
		if ((taskByNonce.get(owned) ?? task_id) !== task_id) return 'nonce_replayed';
		taskByNonce.set(owned, task_id);
	}

	const publicKey = (await identities.publicKeys())(agent);
	if (!publicKey) return undefined;
	if (!sender_signature) return 'signature_required';
	const message = signedMessageOf(call, agent);
	if (!message || !isSignedBy(publicKey, message, sender_signature)) return 'invalid_signature';
	const hex = message.toString('hex');
	if (message_hash && message_hash.toLowerCase() !== hex) return 'invalid_signature';
	// The signature does not cover the task id, so it is tied to the first one that it came with.
	return (await identities.useOnce(hex, task_id)) ? undefined : 'nonce_replayed';
}

function signedMessageOf({ body, text }: Call<Claims>, sender: string): Buffer | undefined {
	const { timestamp, receiver_agent_id: receiver } = body;
	if (typeof timestamp !== 'number') return undefined;
	try {
		return messageHash({ payload: canonicalJson(text, 'payload'), receiver, sender, timestamp });
	} catch {
		// Nested beyond the stack.
		return undefined;
	}
}

/** Seconds or milliseconds since 1970, or ISO 8601, which is UTC unless it says otherwise. */
function timeOf(timestamp: Claims['timestamp']): number {
	const text = String(timestamp ?? '').trim();
	const number = text ? Number(text) : NaN;
	if (!Number.isNaN(number)) return number > 1e11 ? number : number * 1000;
	return text ? Date.parse(/(Z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`) : NaN;
}
