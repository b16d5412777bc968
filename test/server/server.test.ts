import { once } from 'node:events';
import { request } from 'node:http';
import { openFirewall } from '../../src/client/open';
import { runCli } from '../support/cli';
import { temporaryFolder } from '../support/firewall';
import { serve } from '../support/serve';
import { newServer } from '../support/server';

const HELLO = { kind: 'prompt', text: 'Hello' };
const HELD = { ...HELLO, callerRules: [{ id: 'ask', action: 'review', reason: 'Ask first.' }] };

let server;
let operations;

beforeAll(async () => {
	server = await newServer();
	const { paths } = (await server.call('/openapi.json', undefined, { apiKey: '' })).body;
	operations = Object.entries(paths).map(([path, { get, post }]) => ({ path, ...(get ?? post) }));
});

describe('keys', () => {
	test('every route but three refuses a missing, wrong or proxy key, and a wrong workspace', async () => {
		const open = operations.filter(({ security }) => !security.length).map(({ path }) => path);
		expect(open).toEqual(['/health', '/ready', '/v1/review/{token}/status']);
		const refused = [
			{ apiKey: '' },
			{ apiKey: 'ws_wrong' },
			{ apiKey: await server.newKey('proxy', 'app') },
			{ headers: { 'x-workspace-id': 'other' } },
		];
		for (const { path, requestBody } of operations.filter(({ path }) => !open.includes(path))) {
			const replies = await Promise.all(
				refused.map((as) => server.call(path, requestBody && {}, as)),
			);
			expect([path, ...replies.map(({ status }) => status)]).toEqual([path, 401, 401, 403, 403]);
		}
	});

	test('an agent key speaks for its agent only, and neither restores nor decides', async () => {
		const agent = server.client({ apiKey: await server.newKey('agent', 'mailer') });
		const [masked, own] = await agent.judge([
			{ kind: 'tokenize', text: 'noor@example.com', agent: 'someone else' },
			HELD,
		]);
		expect(await server.firewall.trail.list({ task: masked.id })).toMatchObject([
			{ agent: 'mailer' },
		]);
		const restoring = await agent.judge([
			{ kind: 'detokenize', text: masked.text, purpose: 'reply' },
			{ kind: 'tool_call', args: { to: masked.text }, restore: true },
		]);
		expect(restoring).toMatchObject(Array(2).fill({ error: { code: 'forbidden' } }));

		const approve = { decision: 'approve', reviewer: 'Dana' };
		const forbidden = { code: 'forbidden' };
		await expect(agent.listReviews()).rejects.toMatchObject(forbidden);
		await expect(agent.decideReview(own.reviewId, approve)).rejects.toMatchObject(forbidden);

		const [others] = await server.client().judge([HELD]);
		const ids = [own.reviewId, others.reviewId];
		for (const id of ids) await server.client().decideReview(id, approve);
		const releases = await agent.releaseReviews(ids, 'claim');
		expect(releases.map(({ status }) => status)).toEqual(['approved', 'unknown']);
	});
});

describe('requests', () => {
	test('a bad body gets a 4xx that echoes none of it, on every route', async () => {
		const bodies = [
			'',
			'{"secret words',
			'"secret words"',
			'{"limit":"secret words","events":{"secret words":1}}',
		];
		for (const { path } of operations.filter(({ requestBody }) => requestBody)) {
			for (const body of bodies) {
				const { status, text } = await server.call(path, body);
				expect([path, status, text.includes('secret')]).toEqual([path, 422, false]);
			}
		}
		expect(server.faults).toEqual([]);
	});

	test('a body with a byte-order mark is read, and content that did not change stays away', async () => {
		const events = [{ kind: 'tokenize', text: 'All is well', carried: { to: 'noor@example.com' } }];
		const { body } = await server.call('/v1/batch', `\ufeff${JSON.stringify({ events })}\r\n`);
		expect(body.verdicts).toMatchObject([
			{ unchanged: ['text'], carried: { to: expect.stringMatching(/^tok_/) } },
		]);
		expect(body.verdicts[0].text).toBeUndefined();
	});

	test.each([{ 'content-length': 65 << 20 }, { 'transfer-encoding': 'chunked' }])(
		'a body over the limit is refused (%j)',
		async (framing) => {
			const headers = { ...framing, authorization: `Bearer ${server.key}` };
			const call = request(`${server.url}/v1/batch`, { method: 'POST', headers });
			call
				.on('error', () => undefined)
				.write(Buffer.alloc(framing['content-length'] ? 1 : 65 << 20));
			const [reply] = await once(call, 'response');
			call.destroy();
			expect(reply.statusCode).toBe(413);
		},
	);

	test('large bodies are refused while others are in hand, and small ones go on', async () => {
		const padded = JSON.stringify({ events: [HELLO] }).padEnd(50 << 20);
		const headers = { authorization: `Bearer ${server.key}` };
		const unfinished = request(`${server.url}/v1/batch`, { method: 'POST', headers });
		await new Promise((resolve) => unfinished.write(padded.padEnd(63 << 20), resolve));

		const refused = await server.call('/v1/batch', padded);
		expect([refused.status, refused.headers.get('retry-after'), refused.text]).toEqual([
			429,
			'1',
			expect.stringContaining('at once'),
		]);
		expect((await server.call('/v1/batch', { events: [HELLO] })).status).toBe(200);
		await once(unfinished.end(), 'response');
		expect((await server.call('/v1/batch', padded)).status).toBe(200);
	});

	test('the rate is limited for each key, with Retry-After, and probes are not', async () => {
		const limited = await newServer({ rateLimit: 3 });
		const replies = [];
		for (let count = 0; count < 4; count++) replies.push(await limited.call('/v1/agents/me'));
		expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 429]);
		expect(replies[3].headers.get('retry-after')).toMatch(/^[1-9]\d*$/);
		expect(replies[3].body.error.code).toBe('RATE_LIMIT_EXCEEDED');

		const apiKey = await limited.newKey('agent', 'other');
		expect((await limited.call('/v1/agents/me', undefined, { apiKey })).status).toBe(200);
		for (let count = 0; count < 5; count++) expect((await limited.call('/ready')).status).toBe(200);
	});
});

test('the OpenAPI document describes bodies and replies', () => {
	const { requestBody, responses } = operations.find(({ path }) => path === '/v1/firewall/inspect');
	expect(requestBody.content['application/json'].schema).toMatchObject({
		required: ['task_id', 'receiver_agent_id', 'task_type', 'payload'],
		properties: { payload: { type: 'object' } },
	});
	expect(responses[200].content['application/json'].schema.required).toContain('decision');
});

test('metrics count verdicts and requests, and name nobody', async () => {
	const own = await newServer();
	const [{ reviewId }] = await own.client({ agentId: 'mailer' }).judge([HELD, HELLO, HELLO]);
	await own.call(`/v1/review/${reviewId}/status`);
	const page = await (await fetch(`${own.url}/metrics`)).text();
	expect(page).toContain('a2a_firewall_verdicts_total{decision="allow"} 2');
	expect(page).toContain('a2a_firewall_pending_reviews 1');
	expect(page).toContain('_count{route="/v1/review/:token/status",status="200"} 1');
	expect(page).not.toMatch(new RegExp(`mailer|${reviewId}`));
});

describe('the command', () => {
	test('prints a key on its first start only, and carries on with the built-in store', async () => {
		const home = temporaryFolder();
		const builtIn = openFirewall({ home });
		const [{ text }] = await builtIn.judge([{ kind: 'tokenize', text: 'noor@example.com' }]);
		await builtIn.close();

		const first = await serve(home);
		const taken = await runCli(home, ['serve', '--port', new URL(first.url).port]);
		expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining('is in use') });
		await first.service.stop();
		const second = await serve(home);
		expect(second.key).toBeUndefined();

		const client = openFirewall({ url: second.url, apiKey: first.key });
		expect(await client.judge([{ kind: 'detokenize', text, purpose: 'reply' }])).toMatchObject([
			{ text: 'noor@example.com' },
		]);
		const { stdout } = await runCli(home, ['keys', 'list']);
		expect(stdout).toMatch(/workspace +admin/);
		expect(stdout).not.toContain(first.key);
	});

	test('refuses a port that is no number', async () => {
		expect((await runCli(temporaryFolder(), ['serve', '--port', 'http'])).code).toBe(2);
	});
});
