import { freePort } from '../../scripts/service';
import { openFirewall } from '../../src/client/open';
import { startStub } from '../support/http';
import { newServer } from '../support/server';

const HELLO = { kind: 'prompt', text: 'Hello' };
const ALLOW = { decision: 'allow', riskScore: 0, findings: [], reason: '' };
const many = (count) => Array(count).fill(HELLO);
const codesOf = (verdicts) => [...new Set(verdicts.map(({ error }) => error?.code))];

/** A server that says it is ours, and then answers as it is told. */
async function ourStub(answer, options = {}) {
	const stub = await startStub((request, response) =>
		request.path === '/health'
			? { body: { status: 'ok', batch: true } }
			: answer(request, response),
	);
	const client = openFirewall({ url: stub.url, apiKey: 'ws_key', ...options });
	return { client, sent: () => stub.requests.filter(({ path }) => path !== '/health') };
}

const allowAll = ({ body }) => ({ body: { verdicts: body.events.map(() => ALLOW) } });

describe('what is sent', () => {
	test('batches are split by count and by bytes, and a shared list goes once with each', async () => {
		const { client, sent } = await ourStub(allowAll);
		const otherScopes = ['scope-one', 'scope-two'];
		const large = { kind: 'prompt', text: 'é'.repeat(200_000) };
		const events = [...many(1001), large, large, large].map((each) => ({ ...each, otherScopes }));
		expect(codesOf(await client.judge(events))).toEqual([undefined]);
		expect(sent().map(({ body }) => body.events.length)).toEqual([1000, 3, 1]);
		for (const { raw } of sent()) expect(raw.match(/scope-one/g)).toHaveLength(1);
		const ids = sent().flatMap(({ body }) => body.events.map(({ id }) => id));
		expect(new Set(ids).size).toBe(events.length);
	});

	test('an oversized item is not sent', async () => {
		const { client, sent } = await ourStub(allowAll);
		const verdicts = await client.judge([HELLO, { ...HELLO, text: 'x'.repeat(17 << 20) }, HELLO]);
		expect(verdicts.map(({ error }) => error?.code)).toEqual([undefined, 'too_large', undefined]);
		expect(sent()).toMatchObject([{ body: { events: { length: 2 } } }]);
	});

	test('a proxy that refuses one request for its size fails that request only', async () => {
		const { client } = await ourStub((request) =>
			request.raw.length > 1e6 ? { status: 413, body: '<html>' } : allowAll(request),
		);
		const verdicts = await client.judge([HELLO, { ...HELLO, text: 'x'.repeat(2e6) }, HELLO]);
		expect(verdicts.map(({ error }) => error?.code)).toEqual([undefined, 'too_large', undefined]);
	});
});

describe('a failing server', () => {
	test('that hangs costs one time-out for the run', async () => {
		const { client, sent } = await ourStub(() => undefined, { timeoutMs: 1500 });
		expect(codesOf(await client.judge(many(3500)))).toEqual(['unavailable']);
		expect(sent()).toHaveLength(1);
	});

	test('that drips its reply is given up on', async () => {
		const drip = (_, response) => {
			const timer = setInterval(() => response.write(' '), 50);
			response.on('close', () => clearInterval(timer));
		};
		const { client } = await ourStub(drip, { timeoutMs: 1500 });
		expect((await client.judge([HELLO]))[0].reason).toMatch(/did not answer within/);
	});

	test('is asked three times with the same ids, and then no more', async () => {
		const { client, sent } = await ourStub(() => ({ status: 502, body: 'Bad Gateway' }));
		expect(codesOf(await client.judge(many(2500)))).toEqual(['unavailable']);
		expect(sent().map(({ raw }) => raw)).toEqual(Array(3).fill(sent()[0].raw));
	});

	test('is not asked twice for a decision', async () => {
		const { client, sent } = await ourStub((_, response) => void response.destroy());
		await expect(
			client.decideReview('id', { decision: 'approve', reviewer: 'Dana' }),
		).rejects.toMatchObject({ code: 'unavailable' });
		expect(sent()).toHaveLength(1);
	});

	test('that is down is an outage for items that it would have taken, and for no others', async () => {
		const client = openFirewall({ url: `http://127.0.0.1:${await freePort()}`, apiKey: 'ws_key' });
		const verdicts = await client.judge([HELLO, { ...HELLO, text: 'x'.repeat(17 << 20) }]);
		expect(verdicts.map(({ error }) => error.code)).toEqual(['unavailable', 'too_large']);
		expect(verdicts[0].reason).toMatch(/ECONNREFUSED.*In a container/);
		expect((await client.releaseReviews(['id'], 'claim'))[0].verdict.decision).toBe('block');
	});

	test('whose reply was lost records the retry once', async () => {
		const server = await newServer();
		let posts = 0;
		const transport = async ({ url, ...request }) => {
			const reply = await fetch(url, request);
			const body = await reply.text();
			if (request.body && ++posts === 1) throw Object.assign(new Error(), { code: 'ECONNRESET' });
			return { status: reply.status, headers: {}, body };
		};
		const client = server.client({ transport, signingKey: 'ab'.repeat(32) });
		expect(await client.judge([HELLO])).toMatchObject([{ decision: 'allow', replayed: true }]);
		expect(await server.firewall.trail.list({ type: 'verdict' })).toHaveLength(1);
	});
});

test.each([
	['a page', { body: '<html>secret words</html>' }],
	['an empty reply', { status: 204, body: '' }],
	['an unknown decision', { body: { verdicts: [{ ...ALLOW, decision: 'ALLOW' }] } }],
	['a bare decision', { body: { verdicts: [{ decision: 'allow' }] } }],
	['too few verdicts', { body: { verdicts: [] } }],
	['too many verdicts', { body: { verdicts: [ALLOW, ALLOW] } }],
	['a redirect', { status: 307, headers: { location: '/elsewhere' } }],
	['a refusal that quotes', { status: 400, body: { detail: 'secret words' } }],
	['a long wait', { status: 429, headers: { 'retry-after': '60' } }],
])('%s is a block that is no outage', async (_, reply) => {
	const { client, sent } = await ourStub(() => reply);
	const [verdict] = await client.judge([HELLO]);
	expect(verdict.decision).toBe('block');
	expect(verdict.error.code).not.toBe('unavailable');
	expect(verdict.reason).not.toContain('secret words');
	expect(sent()).toHaveLength(1);
});

test('a release that allows without an approval is a block', async () => {
	const releases = [{ reviewId: 'id', status: 'pending', verdict: ALLOW }];
	const { client } = await ourStub(() => ({ body: { releases } }));
	expect((await client.releaseReviews(['id'], 'claim'))[0].verdict.decision).toBe('block');
});

describe('options as users type them', () => {
	let server;
	beforeAll(async () => (server = await newServer()));
	const errorWith = async (options) => (await server.client(options).judge([HELLO]))[0].error;

	test('work with stray spaces, slashes, letter case and "Bearer"', async () => {
		const workspaceId = ` ${server.firewall.core.id.toUpperCase()} `;
		const apiKey = ` Bearer ${server.key}\r\n`;
		for (const url of [` ${server.url}// `, `${server.url.toUpperCase()}/v1/`])
			expect(await errorWith({ url, apiKey, workspaceId })).toBeUndefined();
	});

	test.each([
		[{ url: 'firewall:8000' }, 'configuration', /must begin with http/],
		[{ apiKey: '' }, 'configuration', /no API key/],
		[{ apiKey: 'ws_…' }, 'configuration', /Paste it again/],
		[{ apiKey: 'ws_wrong' }, 'unauthorized', /unknown or was revoked/],
		[{ workspaceId: 'other' }, 'forbidden', /Workspace ID/],
		[{ signingKey: 'abc' }, 'configuration', /64 or 128 hex digits/],
		[{ policy: 'mode: observe' }, 'configuration', /its own policy/],
	])('%j names its cause', async (options, code, message) => {
		expect(await errorWith(options)).toEqual({ code, message: expect.stringMatching(message) });
	});

	test('https for a plain server is no outage', async () => {
		const { code } = await errorWith({ url: server.url.replace('http', 'https') });
		expect(code).toBe('configuration');
	});
});
