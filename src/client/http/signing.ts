import { createPublicKey, hash, randomUUID, sign, verify, type KeyObject } from 'node:crypto';
import { privateKeyOf, publicKeyOf } from '../../common/ed25519';
import { FirewallError } from '../../common/errors';
import { canonicalJson, floatText } from './canonical-json';

export const SIGNATURE_HEADERS = {
	publicKey: 'x-a2a-public-key',
	timestamp: 'x-a2a-timestamp',
	nonce: 'x-a2a-nonce',
	signature: 'x-a2a-signature',
} as const;

export interface SignedRequest {
	path: string;
	/** Seconds since 1970. */
	timestamp: string;
	nonce: string;
	body: string | Buffer;
}

/** What is signed of a request to one of our own routes: all of it. */
export function requestHash({ path, timestamp, nonce, body }: SignedRequest): Buffer {
	const lines = ['a2a-firewall request', path, timestamp, nonce, hash('sha256', body)];
	return hash('sha256', lines.join('\n'), 'buffer');
}

export interface SignedMessage {
	/** In canonical form. */
	payload: string;
	receiver: string;
	sender: string;
	timestamp: number;
}

/** What the public protocol signs of an inspect request. */
export function messageHash({ payload, receiver, sender, timestamp }: SignedMessage): Buffer {
	const quoted = (name: string): string => canonicalJson(JSON.stringify(name));
	const message = `{"payload":${payload},"receiver":${quoted(receiver)},"sender":${quoted(sender)},"ts":${floatText(timestamp)}}`;
	return hash('sha256', message, 'buffer');
}

/** Key and signature are in hex. */
export function isSignedBy(publicKey: string, message: Buffer, signature: string): boolean {
	if (!/^[\da-f]{64}$/i.test(publicKey) || !/^[\da-f]{128}$/i.test(signature)) return false;
	const x = Buffer.from(publicKey, 'hex').toString('base64url');
	const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
	return verify(null, message, key, Buffer.from(signature, 'hex'));
}

export class Signer {
	readonly publicKey: string;
	private readonly key: KeyObject;

	/** Takes the seed in hex, alone or with the public key after it, as NaCl writes a secret key. */
	constructor(secretKey: string) {
		const seed = /^(?:0x)?([\da-f]{64})(?:[\da-f]{64})?$/i.exec(secretKey.replace(/\s/g, ''))?.[1];
		if (!seed) {
			throw new FirewallError(
				'configuration',
				'The signing key must be 64 or 128 hex digits. Make one with "a2a-firewall keys signing create AGENT".',
			);
		}
		this.key = privateKeyOf(Buffer.from(seed, 'hex'));
		this.publicKey = publicKeyOf(this.key);
	}

	sign(message: Buffer): string {
		return sign(null, message, this.key).toString('hex');
	}

	/** Good for one attempt. */
	headersFor(path: string, body: Buffer): Record<string, string> {
		const timestamp = String(Math.floor(Date.now() / 1000));
		const nonce = randomUUID();
		return {
			[SIGNATURE_HEADERS.publicKey]: this.publicKey,
			[SIGNATURE_HEADERS.timestamp]: timestamp,
			[SIGNATURE_HEADERS.nonce]: nonce,
			[SIGNATURE_HEADERS.signature]: this.sign(requestHash({ path, timestamp, nonce, body })),
		};
	}
}
