import { createHash, createHmac, generateKeyPairSync, verify } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { AzureOpenAI } from 'openai';

import { readConfig } from '../../src/proxy/config';
import type { Wire } from '../support/models';
import { BLOCKED, chat, PROVIDER_KEY, SECRET, tokenIn, useRig } from './support/rig';
import { anthropic, google, ollama, openAi, SDK_NAMES, SDKS } from './support/sdks';

const rig = useRig();
const CHAT = '/v1/chat/completions';
const as = (key: string, more = {}) => ({ headers: { authorization: `Bearer ${key}`, ...more } });

describe('without virtual keys', () => {
	beforeEach(() => rig.start({ config: { keys: {} } }));

	it("relays the client's credential, and never attaches the proxy's", async () => {
		expect(rig.proxy.usesVirtualKeys).toBe(false);
		await rig.post(CHAT, chat('Hi'), as('own-key'));
		await fetch(rig.url + CHAT, { method: 'POST', body: JSON.stringify(chat('Hi')) });
		const sent = rig.model.requests.map(({ headers }) => headers.authorization);
		expect(sent).toEqual(['Bearer own-key', undefined]);
	});

	it('says that an AWS signature cannot be relayed', async () => {
		const asking = SDKS.Bedrock({ url: rig.url, key: 'own-id', streamed: false, user: 'Hi' });
		await expect(asking).rejects.toThrow('cannot be relayed');
	});

	it('takes a created key at once, and stays closed after it is revoked', async () => {
		const { key, id } = await rig.firewall.keys.create('proxy', 'billing', 'test');
		const statusWith = async (used: string) => (await rig.post(CHAT, chat('Hi'), as(used))).status;
		expect([await statusWith('own-key'), await statusWith(key)]).toEqual([401, 200]);
		expect((await rig.verdicts()).map(({ agent }) => agent)).toEqual(['billing']);

		await rig.firewall.keys.revoke(id, 'test');
		expect(await statusWith(key)).toBe(401);
		await rig.start({ config: { keys: {} } });
		expect(await statusWith(key)).toBe(401);
		expect(rig.model.requests).toHaveLength(1);
	});

	it('does not send a key of the firewall to the provider', async () => {
		const { key } = await rig.firewall.keys.create('workspace', 'admin', 'test');
		expect((await rig.post(CHAT, chat('Hi'), as(key))).status).toBe(401);
		expect(rig.model.requests).toEqual([]);
	});
});

describe('with virtual keys', () => {
	it.each(SDK_NAMES)('refuses an unknown key of %s', async (name) => {
		const error: Wire = await SDKS[name]({
			url: rig.url,
			key: 'constructor',
			streamed: false,
			user: 'Hi',
		}).catch((e) => e);
		expect(error.status ?? error.status_code ?? error.$metadata.httpStatusCode).toBe(401);
		expect(error.message).toContain('unknown or revoked');
		expect(rig.model.requests).toEqual([]);
	});

	it("sends each provider's model list to its own upstream", async () => {
		const upstreams = Object.fromEntries(
			['openai', 'anthropic', 'google', 'ollama'].map((name) => [
				name,
				{ base_url: `${rig.model.url}/${name}/` },
			]),
		);
		await rig.start({
			config: { upstreams },
			env: { OPENAI_API_KEY: 'o', ANTHROPIC_API_KEY: 'a', GEMINI_API_KEY: 'g' },
		});
		await openAi(rig.access).models.list();
		await anthropic(rig.access).models.list();
		await fetch(`${rig.url}/v1beta/models?key=${rig.key}`);
		await ollama(rig.access).list();
		expect(rig.model.reads).toMatchObject([
			{ path: '/openai/v1/models', headers: { authorization: 'Bearer o' } },
			{ path: '/anthropic/v1/models', headers: { 'x-api-key': 'a' } },
			{ path: '/google/v1beta/models' },
			{ path: '/ollama/api/tags' },
		]);
		expect(JSON.stringify(rig.model.reads)).not.toContain(rig.key);
	});

	it("goes to the key's upstream, else the header's, else the default", async () => {
		const at = (prefix: string) => ({ base_url: `${rig.model.url}/${prefix}/v1` });
		const keys = { bound: { subject: 'a', upstream: 'one' }, free: { subject: 'b' } };
		await rig.start({
			config: {
				keys,
				default_upstream: 'THREE',
				upstreams: { One: at('1'), two: at('2'), three: at('3') },
			},
		});
		const two = { 'x-a2a-firewall-upstream': 'Two' };
		for (const init of [as('bound', two), as('free', two), as('free')])
			await rig.post(CHAT, chat('Hi'), init);
		expect(rig.model.requests.map(({ path }) => path)).toEqual(
			[1, 2, 3].map((prefix) => `/${prefix}${CHAT}`),
		);
	});

	it('names the variable that holds no key', async () => {
		await rig.start({ env: {} });
		expect(await (await rig.post(CHAT, chat('Hi'))).text()).toContain('Set MOCK_KEY');
	});

	it("refuses without a built-in provider's variable, unless the upstream needs no key", async () => {
		const openai = { base_url: rig.model.url };
		await rig.start({ config: { upstreams: { openai } }, env: { OPENAI_API_KEY: ' ' } });
		expect(await (await rig.post(CHAT, chat('Hi'))).text()).toContain('Set OPENAI_API_KEY');
		expect(rig.model.requests).toEqual([]);
		await rig.start({ config: { upstreams: { openai: { ...openai, api_key_env: null } } } });
		expect((await rig.post(CHAT, chat('Hi'))).status).toBe(200);
	});

	it("gives keys other tokens, and restores none of another conversation's", async () => {
		await rig.start({ config: { keys: { one: { subject: 'same' }, two: { subject: 'same' } } } });
		for (const key of ['one', 'two']) await rig.post(CHAT, chat(SECRET), as(key));
		const [first, second] = rig.model.requests.map(({ raw }) => tokenIn(raw));
		expect(first).not.toBe(second);
		rig.model.script([{ text: first }]);
		expect(await (await rig.post(CHAT, chat(`Repeat ${first}`), as('one'))).text()).toContain(
			first,
		);
	});

	it('names the agent as it is told to, for the kill switch too, and keeps the subject', async () => {
		await rig.start({ agentName: 'support-bot' });
		await rig.post(CHAT, chat('Hi'));
		expect(await rig.verdicts()).toMatchObject([
			{ agent: 'support-bot', session: expect.stringMatching(/^n8n-prod:/) },
		]);
		await rig.firewall.agents.setSuspended('support-bot', true, 'test');
		expect((await rig.post(CHAT, chat('Hi'))).status).toBe(403);
		await rig.start({ agentName: 'support-bot', mode: 'observe' });
		expect((await rig.post(CHAT, chat('Hi'))).status).toBe(403);
	});
});

describe('managed endpoints', () => {
	it('screens Azure OpenAI, and keeps its key header', async () => {
		rig.model.script([{ calls: [BLOCKED] }]);
		const client = new AzureOpenAI({
			endpoint: rig.url,
			apiKey: rig.key,
			apiVersion: '2024-10-21',
			deployment: 'main',
		});
		const { choices } = await client.chat.completions.create(chat('Go') as Wire);
		expect(choices[0].finish_reason).toBe('stop');
		expect(rig.model.requests[0]).toMatchObject({
			path: '/openai/deployments/main/chat/completions?api-version=2024-10-21',
			headers: { 'api-key': PROVIDER_KEY },
		});
	});

	it('signs the masked request again for Bedrock', async () => {
		const env = {
			AWS_ACCESS_KEY_ID: 'real-id',
			AWS_SECRET_ACCESS_KEY: 'real-secret',
			AWS_SESSION_TOKEN: 'real-session',
		};
		await rig.start({
			env,
			config: { upstreams: { bedrock: { base_url: rig.model.url, aws_region: 'us-east-2' } } },
		});
		await SDKS.Bedrock({ ...rig.access, streamed: true, user: SECRET });

		const [{ path, headers, raw }] = rig.model.requests;
		const [, scope, names, signature] =
			/Credential=real-id\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization);
		const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
		const hmac = (key: Buffer, text: string) => createHmac('sha256', key).update(text).digest();
		const lines = names.split(';').map((name) => `${name}:${headers[name]}\n`);
		const canonical = ['POST', path.replaceAll('%', '%25'), '', lines.join(''), names, sha256(raw)];
		const signed = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical.join('\n'))];
		const key = scope.split('/').reduce(hmac, Buffer.from('AWS4real-secret'));
		expect(signature).toBe(hmac(key, signed.join('\n')).toString('hex'));
		expect(scope).toMatch(/\/us-east-2\/bedrock\/aws4_request$/);
		expect([path, names]).toEqual([
			'/model/mock.model-v1%3A0/converse-stream',
			'host;x-amz-date;x-amz-security-token',
		]);
		expect(tokenIn(raw)).toBeDefined();
	});

	it("fetches a service account's token once for Vertex, and again after a failure", async () => {
		const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
		const account = {
			client_email: 'proxy@example.com',
			private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
			token_uri: `${rig.model.url}/token`,
		};
		await writeFile(join(rig.home, 'account.json'), JSON.stringify(account));
		await rig.start({
			config: {
				upstreams: { google: { base_url: rig.model.url, service_account_file: 'account.json' } },
			},
		});
		const vertex = '/v1/projects/p/locations/eu/publishers/google/models/m:generateContent';
		const ask = () => rig.post(vertex, { contents: [{ parts: [{ text: 'Go' }] }] });

		rig.model.script([{ raw: { status: 400, body: {} } }]);
		expect((await ask()).status).toBe(502);
		const grant = { status: 200, body: { access_token: 'granted', expires_in: 3600 } };
		rig.model.script([{ raw: grant }, { calls: [BLOCKED] }]);
		const [reply] = await Promise.all([ask(), ask()]);
		expect(await reply.text()).toContain('was not run');

		const [fetching, ...calls] = rig.model.requests;
		expect(calls.map(({ headers }) => headers.authorization)).toEqual([
			'Bearer granted',
			'Bearer granted',
		]);
		const [head, claims, signature] = new URLSearchParams(fetching.raw).get('assertion').split('.');
		expect(
			verify(
				'sha256',
				Buffer.from(`${head}.${claims}`),
				publicKey,
				Buffer.from(signature, 'base64url'),
			),
		).toBe(true);
		expect(JSON.parse(Buffer.from(claims, 'base64url').toString())).toMatchObject({
			iss: account.client_email,
			aud: account.token_uri,
		});
	});

	it("masks Gemini's embeddings and token counts", async () => {
		rig.model.script([{ raw: { status: 200, body: {} } }]);
		const { models } = google(rig.access);
		await models.countTokens({ model: 'm', contents: SECRET });
		await models.embedContent({ model: 'm', contents: SECRET });
		expect(rig.model.requests.map(({ raw }) => tokenIn(raw))).toEqual([
			expect.any(String),
			expect.any(String),
		]);
	});
});

describe('proxy.json', () => {
	const read = async (text: string) => {
		await writeFile(join(rig.home, 'proxy.json'), text);
		return readConfig(rig.home);
	};

	it('may be missing, or saved with a byte-order mark and stray spaces', async () => {
		expect(await readConfig(rig.home)).toEqual(await read('{}\r\n'));
		const { keys } = await read('\uFEFF{\r\n"keys": {" pk_a ": {"subject": " n8n "}}}\r\n');
		expect(keys).toEqual({ pk_a: { subject: 'n8n' } });
	});

	it.each([
		['{"keys": {"pk_hidden": {"subject": "a"},}}', 'not valid JSON'],
		['{\r\n"keys": {\r\n"pk_hidden" {}}}', 'colon expected on line 3'],
		['\n{\n// pk_hidden\n}', 'comment token on line 3'],
		['\r\n', 'is empty'],
		['{"keys": {"pk_hidden": {}}}', 'at keys.<key>.subject'],
		['{"keys": {"pk_hidden": {"subject": "a", "upstream": "opnai"}}}', 'no upstream "opnai"'],
		['{"key": {"pk_hidden": {"subject": "a"}}}', 'Unrecognized key: "key"'],
		['{"upstreams": {"a": {"base_url": "localhost:11434"}}}', 'http or https origin'],
		['{"upstreams": {"a": {"base_url": "http://a", "api_key_env": "pk_hidden-1"}}}', 'not the key'],
	])('names the fault of %s', async (text, cause) => {
		const { message } = await read(text).catch((error) => error);
		expect(message).toContain(cause);
		expect(message).not.toContain('pk_hidden');
	});
});
