import fc from 'fast-check';
import nacl from 'tweetnacl';
import { canonicalJson } from '../../src/client/http/canonical-json';
import { isSignedBy, messageHash, Signer } from '../../src/client/http/signing';
import { describeReference } from '../support/reference';

const hex = (bytes) => Buffer.from(bytes).toString('hex');

test.each([
	['{ "b": [2, {"z": null, "y": true}], "a": {} }', '{"a":{},"b":[2,{"y":true,"z":null}]}'],
	['{"2":0,"11":0,"__proto__":0}', '{"11":0,"2":0,"__proto__":0}'],
	['{"🙂":0,"\uffe5":0}', '{"\\uffe5":0,"\\ud83d\\ude42":0}'],
	['"Grüße/\\u007f\\n 12 \\" 3.0"', '"Gr\\u00fc\\u00dfe/\\u007f\\n 12 \\" 3.0"'],
	['[7, 7.0, 7.50, 2E2, -0.0, -0]', '[7,7.0,7.5,200.0,-0.0,0]'],
	['[0.0002, 0.00002, 3e-10, 2e15, 2e16]', '[0.0002,2e-05,3e-10,2000000000000000.0,2e+16]'],
	['12345678901234567890123', '12345678901234567890123'],
])('%s is written as Python writes it', (text, canonical) => {
	expect(canonicalJson(text)).toBe(canonical);
});

test('the canonical form is ASCII, keeps the value, and is its own canonical form', async () => {
	await fc.assert(
		fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
			const canonical = canonicalJson(text);
			expect(canonical).toMatch(/^[ -~]+$/);
			expect(JSON.parse(canonical)).toEqual(JSON.parse(text));
			expect(canonicalJson(canonical)).toBe(canonical);
		}),
		{ seed: 1 },
	);
});

test('keys and signatures are the bytes that NaCl makes, from a seed or a whole secret key', () => {
	const message = Buffer.alloc(32, 7);
	const pair = nacl.sign.keyPair.fromSeed(Uint8Array.from(Buffer.alloc(32, 'seed')));
	const signature = hex(nacl.sign.detached(Uint8Array.from(message), pair.secretKey));
	for (const key of [hex(pair.secretKey.slice(0, 32)), ` ${hex(pair.secretKey).toUpperCase()}\n`]) {
		const signer = new Signer(key);
		expect([signer.publicKey, signer.sign(message)]).toEqual([hex(pair.publicKey), signature]);
	}
	expect(isSignedBy(hex(pair.publicKey), message, signature)).toBe(true);
	expect(isSignedBy(hex(pair.publicKey), Buffer.alloc(32), signature)).toBe(false);
	expect(isSignedBy('not hex', message, signature)).toBe(false);
});

describeReference('a2a-signing-vectors.json', ({ vectors, sender, receiver, ...keys }) => {
	test.each(vectors)('$name', (vector) => {
		const payload = canonicalJson(vector.payload_json);
		const timestamp = Number(vector.timestamp_json);
		const message = messageHash({ payload, sender, receiver, timestamp });
		expect(hex(message)).toBe(vector.message_hash);
		expect(new Signer(keys.private_seed_hex).sign(message)).toBe(vector.sender_signature);
		expect(isSignedBy(keys.public_key_hex, message, vector.sender_signature)).toBe(true);
	});
});
