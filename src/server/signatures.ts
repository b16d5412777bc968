import { randomUUID } from 'node:crypto';
import { isSignedBy, requestHash, SIGNATURE_HEADERS } from '../client/http/signing';
import { FirewallError } from '../common/errors';
import { MAX_CLOCK_SKEW_MS, type Identities } from '../firewall/identities';
import type { Call } from './route';

export const isFresh = (timeMs: number): boolean =>
	Math.abs(Date.now() - timeMs) <= MAX_CLOCK_SKEW_MS;

export const SIGNATURE_PROBLEMS = {
	signature_required:
		'This agent has registered a signing key, and the request is not signed with it. Put that key in the credential.',
	invalid_signature: 'The signature does not match the request. Check the signing key.',
	stale_request: "The request's time is more than 5 minutes from the server's. Check both clocks.",
	nonce_replayed: 'This request was sent before. Make a new one.',
};

export type SignatureProblem = keyof typeof SIGNATURE_PROBLEMS;

const refusal = (problem: SignatureProblem): FirewallError =>
	new FirewallError('unauthorized', SIGNATURE_PROBLEMS[problem]);

/**
 * Verifies the signature of a request to one of our own routes, if it has one. The result gives
 * the reason why the request may not speak for an agent, if there is one.
 */
export async function checkSignature(
	path: string,
	call: Call,
	identities: Identities,
): Promise<(agent: string | undefined) => FirewallError | undefined> {
	const signer = await signerOf(path, call, identities);
	const publicKeyOf = await identities.publicKeys();
	return (agent) =>
		(publicKeyOf(agent) ?? signer) === signer ? undefined : refusal('signature_required');
}

async function signerOf(
	path: string,
	{ headers, text }: Call,
	identities: Identities,
): Promise<string | undefined> {
	const header = (name: keyof typeof SIGNATURE_HEADERS): string =>
		String(headers[SIGNATURE_HEADERS[name]] ?? '');
	if (!header('signature')) return undefined;
	const timestamp = header('timestamp');
	const message = requestHash({ path, timestamp, nonce: header('nonce'), body: text });
	if (!isSignedBy(header('publicKey'), message, header('signature')))
		throw refusal('invalid_signature');
	if (!isFresh(Number(timestamp) * 1000)) throw refusal('stale_request');
	if (!(await identities.useOnce(message.toString('hex'), randomUUID())))
		throw refusal('nonce_replayed');
	return header('publicKey').toLowerCase();
}
