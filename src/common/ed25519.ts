import { createPrivateKey, type KeyObject } from 'node:crypto';

const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function privateKeyOf(seed: Buffer): KeyObject {
	return createPrivateKey({
		key: Buffer.concat([PKCS8_PREFIX, seed]),
		format: 'der',
		type: 'pkcs8',
	});
}

/** In hex. */
export function publicKeyOf(privateKey: KeyObject): string {
	return Buffer.from(privateKey.export({ format: 'jwk' }).x!, 'base64url').toString('hex');
}
