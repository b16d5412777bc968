import {
	createCipheriv,
	createDecipheriv,
	createHash,
	createSecretKey,
	hash,
	hkdfSync,
	randomFillSync,
	sign,
	verify,
	type KeyObject,
} from 'node:crypto';
import { privateKeyOf, publicKeyOf } from '../common/ed25519';
import { FirewallError } from '../common/errors';
import { jsonText, writeJson } from '../common/json-text';
import type { Work } from '../common/work';

export const MARK_LENGTH = 10;
const DIGEST_LENGTH = 22;
const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Every key that derives from the master secret. */
export class Keyring {
	private readonly sealingKey: KeyObject;
	private readonly hashingKey: string;
	private readonly signingKey: KeyObject;
	// One call for many nonces: each call to the generator costs more than a short encryption.
	private readonly nonces = Buffer.alloc(NONCE_BYTES * 256);
	private nextNonce = this.nonces.length;

	constructor(masterSecret: string) {
		const derive = (use: string): Buffer =>
			Buffer.from(hkdfSync('sha256', masterSecret, 'a2a-firewall', use, 32));
		this.sealingKey = createSecretKey(derive('seal'));
		this.hashingKey = derive('hash').toString('base64url');
		this.signingKey = privateKeyOf(derive('sign'));
	}

	/** The Ed25519 key, in hex, that verifies checkpoints, callbacks and notices. */
	get publicKey(): string {
		return publicKeyOf(this.signingKey);
	}

	/** A keyed hash of 128 bits. */
	digest(...parts: unknown[]): string {
		return this.hash(jsonText(parts), 'base64url').slice(0, DIGEST_LENGTH);
	}

	/** The same for content too large to hash in one go. */
	*digestOfLarge(...parts: unknown[]): Work<string> {
		const hasher = createHash('sha256').update(this.hashingKey);
		yield* writeJson(parts, (piece) => hasher.update(piece));
		return hasher.digest('base64url').slice(0, DIGEST_LENGTH);
	}

	/** A keyed hash of 60 bits, for lookups. */
	mark(value: string): string {
		return this.hash(`mark ${value}`, 'base64url').slice(0, MARK_LENGTH);
	}

	/** A keyed hash in lower-case base32, for people and models to copy. At most 16 characters. */
	name(value: string, length: number): string {
		const bytes = this.hash(`name ${value}`, 'binary');
		let name = '';
		for (let index = 0; index < length; index++) name += BASE32[bytes.charCodeAt(index) & 31];
		return name;
	}

	/** Encrypts a value for one place: it opens only with the same `place`. */
	seal(value: unknown, place: string): string {
		if (this.nextNonce === this.nonces.length) {
			randomFillSync(this.nonces);
			this.nextNonce = 0;
		}
		const nonce = this.nonces.subarray(this.nextNonce, (this.nextNonce += NONCE_BYTES));
		const cipher = createCipheriv(CIPHER, this.sealingKey, nonce).setAAD(Buffer.from(place));
		const parts = [
			nonce,
			cipher.update(jsonText(value), 'utf8'),
			cipher.final(),
			cipher.getAuthTag(),
		];
		return Buffer.concat(parts).toString('base64');
	}

	open<Value>(sealed: string, place: string): Value {
		const bytes = Buffer.from(sealed, 'base64');
		try {
			const decipher = createDecipheriv(CIPHER, this.sealingKey, bytes.subarray(0, NONCE_BYTES), {
				authTagLength: TAG_BYTES,
			})
				.setAAD(Buffer.from(place))
				.setAuthTag(bytes.subarray(-TAG_BYTES));
			const plain = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
			decipher.final();
			return JSON.parse(plain.toString()) as Value;
		} catch {
			throw new FirewallError(
				'store',
				"An encrypted entry in the firewall's store was altered or is damaged. Restore the store from a backup.",
			);
		}
	}

	/** Ed25519, in hex. */
	sign(message: string): string {
		return sign(null, Buffer.from(message), this.signingKey).toString('hex');
	}

	signed(message: string, signature: string): boolean {
		return verify(null, Buffer.from(message), this.signingKey, Buffer.from(signature, 'hex'));
	}

	/**
	 * SHA-256 behind a secret prefix, at a third of what Node's HMAC costs. No caller gives out more
	 * than 132 of its bits, which rules out the length extension that HMAC guards against.
	 */
	private hash(text: string, encoding: 'base64url' | 'binary'): string {
		return hash('sha256', this.hashingKey + text, encoding);
	}
}
