import { randomUUID } from 'node:crypto';
import { canonicalJson } from '../../src/client/http/canonical-json';
import { messageHash, requestHash, Signer } from '../../src/client/http/signing';
import { runCli } from '../support/cli';
import { temporaryFolder } from '../support/firewall';
import { newServer } from '../support/server';

const SEED = '1f'.repeat(32);
const OTHER_SEED = '2e'.repeat(32);
const HELLO = { kind: 'prompt', text: 'Hello' };
const home = temporaryFolder();

let server;
let apiKey;

const register = (seed) =>
	server.call(
		'/v1/identity/register-identity',
		{ public_key: new Signer(seed).publicKey },
		{ apiKey },
	);

beforeAll(async () => {
	server = await newServer({ home, settingsMaxAgeMs: 0 });
	apiKey = await server.newKey('agent', 'Billing');
	expect((await register(SEED)).body).toMatchObject({ agent_id: 'Billing', card: {} });
});

test('an agent key cannot replace the signing key', async () => {
	expect((await register(OTHER_SEED)).status).toBe(409);
});

describe('inspect', () => {
	// As Python writes it: parsing and writing this again would change two of its numbers.
	const PAYLOAD = '{"sum": 5.0, "id": 9007199254740993, "to": "Zo\\u00eb"}';

	function signed({ seed = SEED, timestamp = Date.now() / 1000 } = {}) {
		const payload = canonicalJson(PAYLOAD);
		const message = messageHash({ payload, sender: 'Billing', receiver: 'bank', timestamp });
		const sender_signature = new Signer(seed).sign(message);
		return {
			task_id: randomUUID(),
			timestamp,
			sender_signature,
			message_hash: message.toString('hex'),
		};
	}

	async function refusalOf(fields, payload = PAYLOAD) {
		const head = JSON.stringify({ receiver_agent_id: 'bank', task_type: 'pay', ...fields });
		const body = `${head.slice(0, -1)},"payload":${payload}}`;
		return (await server.call('/v1/firewall/inspect', body, { apiKey })).body.block_reason;
	}

	test('takes a signed request and its retry, and no replay under another task id', async () => {
		const fields = signed();
		expect([await refusalOf(fields), await refusalOf(fields)]).toEqual([null, null]);
		expect(await refusalOf({ ...fields, task_id: randomUUID() })).toBe('nonce_replayed');
	});

	test('blocks what is unsigned, changed or stale, in observe mode too, and records it', async () => {
		await server.firewall.policies.apply('mode: observe', 'test');
		const fields = signed();
		expect([
			await refusalOf({ ...fields, sender_signature: '' }),
			await refusalOf(fields, PAYLOAD.replace('5.0', '50.0')),
			await refusalOf({ ...fields, receiver_agent_id: 'thief' }),
			await refusalOf({ ...fields, timestamp: new Date().toISOString() }),
			await refusalOf(signed({ seed: OTHER_SEED })),
			await refusalOf(signed({ timestamp: Date.now() / 1000 - 400 })),
			await refusalOf(fields),
		]).toEqual([
			'signature_required',
			...Array(4).fill('invalid_signature'),
			'stale_request',
			null,
		]);
		expect(await server.firewall.trail.list({ rule: 'invalid_signature' })).toHaveLength(4);
	});
});

describe('our own routes', () => {
	const codeWith = async (options) => (await server.client(options).judge([HELLO]))[0].error?.code;

	test("need the agent's own signature, whichever key names the agent", async () => {
		expect([
			await codeWith({ apiKey, signingKey: SEED }),
			await codeWith({ apiKey }),
			await codeWith({ apiKey, agentId: 'someone else' }),
			await codeWith({ apiKey, signingKey: OTHER_SEED }),
			await codeWith({ agentId: 'billing' }),
			await codeWith({ agentId: 'billing', signingKey: SEED }),
			await codeWith({ agentId: 'someone else' }),
		]).toEqual([undefined, ...Array(4).fill('unauthorized'), undefined, undefined]);
		const [{ verdict }] = await server.client({ apiKey }).releaseReviews(['id'], 'claim');
		expect(verdict.error.code).toBe('unauthorized');
	});

	test('refuse a replayed, changed or stale request', async () => {
		const signer = new Signer(SEED);
		const path = '/v1/batch';
		const body = JSON.stringify({ events: [HELLO] });
		const send = async (headers, text = body) =>
			(await server.call(path, text, { apiKey, headers })).body.detail;
		const headers = signer.headersFor(path, body);
		expect(await send(headers, body.replace('Hello', 'Hallo'))).toMatch(/does not match/);
		expect(await send(headers)).toBeUndefined();
		expect(await send(headers)).toMatch(/sent before/);

		const old = requestHash({ path, timestamp: '1000', nonce: headers['x-a2a-nonce'], body });
		const stale = { ...headers, 'x-a2a-timestamp': '1000', 'x-a2a-signature': signer.sign(old) };
		expect(await send(stale)).toMatch(/Check both clocks/);
	});

	test('follow the keys that the command line makes and removes', async () => {
		const signingKey = (await runCli(home, ['keys', 'signing', 'create', 'mailer'])).stdout;
		expect(await codeWith({ agentId: 'mailer' })).toBe('unauthorized');
		expect(await codeWith({ agentId: 'mailer', signingKey })).toBeUndefined();
		const listed = (await runCli(home, ['keys', 'signing', 'list', '--json'])).json();
		expect(listed.map(({ agent }) => agent)).toEqual(['billing', 'mailer']);
		await runCli(home, ['keys', 'signing', 'remove', 'Mailer']);
		expect(await codeWith({ agentId: 'mailer' })).toBeUndefined();
	});
});
