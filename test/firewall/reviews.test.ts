import { verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { checkedCallbackUrl } from '../../src/firewall/outbox/urls';
import { fakeKey, judgeOne, newFirewall } from '../support/firewall';

const HOLD = 'rules: [{id: hold, when: args.amount > 500, action: review}]\n';
const APPROVE = { decision: 'approve', reviewer: 'Ana' };
const REJECT = { decision: 'reject', reviewer: 'Ben', note: 'Too much' };
const refund = (amount, review = {}) => ({
	kind: 'tool_call',
	tool: 'refund',
	agent: 'support',
	session: 's',
	args: { amount },
	review,
});

let receiver, origin, received, answer, ready;
beforeAll(async () => {
	receiver = createServer(async (request, response) => {
		if (request.url === '/healthz/readiness') {
			return response.writeHead(ready ? 200 : 503).end(`{"status":"${ready ? 'ok' : 'error'}"}`);
		}
		const raw = await text(request);
		received.push({
			method: request.method,
			url: request.url,
			headers: request.headers,
			raw,
			body: JSON.parse(raw),
		});
		const [status, body = '{}', headers = {}] = await answer(request);
		response.writeHead(status, headers).end(body);
	}).listen(0, '127.0.0.1');
	await once(receiver, 'listening');
	origin = `http://127.0.0.1:${receiver.address().port}`;
});
afterAll(() => receiver.close());
beforeEach(() => {
	received = [];
	ready = true;
	answer = () => [200];
});
afterEach(() => jest.restoreAllMocks());

const resume = () => ({ callbackUrl: `${origin}/webhook-waiting/7?signature=marker` });
const later = (ms) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);

describe('release', () => {
	test('an approval releases once, and again only to the same claim', async () => {
		const firewall = await newFirewall(HOLD);
		const { reviewId } = await judgeOne(firewall, refund(600));
		await firewall.reviews.decide(reviewId, APPROVE);
		const decisions = async (claim) =>
			(await firewall.reviews.release([reviewId, reviewId], claim)).map(
				({ status, verdict }) => `${status} ${verdict.decision}`,
			);
		expect(await decisions('a')).toEqual(['approved allow', 'used block']);
		expect(await decisions('a')).toEqual(['approved allow', 'used block']);
		expect(await decisions('b')).toEqual(['used block', 'used block']);
	});

	test('pending, rejected, expired and unknown all mean no', async () => {
		const firewall = await newFirewall(HOLD);
		const [pending, rejected] = await firewall.judge([refund(600), refund(700)]);
		await firewall.reviews.decide(rejected.reviewId, REJECT);
		expect(
			await firewall.reviews.release([pending.reviewId, rejected.reviewId, 'nope'], 'a'),
		).toMatchObject([
			{ status: 'expired', verdict: { decision: 'block' } },
			{ status: 'rejected', reviewer: 'Ben', note: 'Too much', verdict: { decision: 'block' } },
			{ status: 'unknown', verdict: { decision: 'block' } },
		]);
		await expect(firewall.reviews.decide(pending.reviewId, APPROVE)).rejects.toThrow(
			'Already expired',
		);
	});

	test.each([
		['the kill switch', (firewall) => firewall.agents.setSuspended('Support', true, 'test')],
		['a new block rule', (firewall) => firewall.policies.apply('tools: {deny: refund}', 'test')],
	])('%s overrules an approval', async (_, change) => {
		const firewall = await newFirewall(HOLD);
		const { reviewId } = await judgeOne(firewall, refund(600));
		await firewall.reviews.decide(reviewId, APPROVE);
		await change(firewall);
		expect((await firewall.reviews.release([reviewId], 'a'))[0].verdict.decision).toBe('block');
	});

	test('held values are restored on release, and not before', async () => {
		const firewall = await newFirewall(
			'rules: [{id: hold, when: "true", action: review, on: detokenize}]',
		);
		const { text } = await judgeOne(firewall, { kind: 'tokenize', text: 'noor@example.com' });
		const held = await judgeOne(firewall, { kind: 'detokenize', text, purpose: 'mail' });
		expect(
			JSON.stringify([held, await firewall.reviews.decide(held.reviewId, APPROVE)]),
		).not.toContain('noor@');
		expect((await firewall.reviews.release([held.reviewId], 'a'))[0].verdict.text).toBe(
			'noor@example.com',
		);
	});

	test('a repeated call joins its review, passes once, and is refused after a rejection', async () => {
		const firewall = await newFirewall(HOLD);
		const call = (more = {}) =>
			judgeOne(firewall, { ...refund(600, { passOnRepeat: true }), ...more });
		const { reviewId } = await call({ args: { amount: 600, order: 1 } });
		const repeat = { args: { order: 1, amount: 600 } };
		expect((await call(repeat)).reviewId).toBe(reviewId);
		await firewall.reviews.decide(reviewId, APPROVE);
		for (const other of [
			{ session: 't' },
			{ agent: 'b' },
			{ tool: 'pay' },
			{ args: { amount: 601, order: 1 } },
		]) {
			expect((await call({ ...repeat, ...other })).decision).toBe('review');
		}
		expect((await call(repeat)).decision).toBe('allow');
		const again = await call(repeat);
		await firewall.reviews.decide(again.reviewId, REJECT);
		expect(await call(repeat)).toMatchObject({ decision: 'block', note: 'Too much' });
	});
});

describe('callbacks', () => {
	test('reviews for one URL share one signed callback, sent when none is pending', async () => {
		const firewall = await newFirewall(HOLD);
		const [first, second] = await firewall.judge([refund(600, resume()), refund(700, resume())]);
		await firewall.reviews.decide(first.reviewId, APPROVE);
		await firewall.deliverNow();
		expect(received).toEqual([]);

		await firewall.reviews.decide(second.reviewId, REJECT);
		const other = await newFirewall(undefined, firewall.core.home);
		await Promise.all([firewall.deliverNow(), other.deliverNow()]);
		expect(received).toMatchObject([
			{
				body: {
					decision: 'reject',
					reason: 'Too much',
					review_token: second.reviewId,
					task_id: second.id,
					reviews: [{ decision: 'approve' }, { decision: 'reject' }],
				},
			},
		]);
		const [{ headers, raw }] = received;
		const key = {
			kty: 'OKP',
			crv: 'Ed25519',
			x: Buffer.from(firewall.core.keyring.publicKey, 'hex').toString('base64url'),
		};
		expect(
			verify(
				null,
				Buffer.from(`${headers['x-a2a-timestamp']}.${raw}`),
				{ key, format: 'jwk' },
				Buffer.from(headers['x-a2a-signature'], 'hex'),
			),
		).toBe(true);
	});

	test.each([
		[
			409,
			'{"message":"The execution \\"7\\" is running already."}',
			'sending',
			/not reached its Wait/,
		],
		[409, '{"message":"The execution \\"7 has finished already."}', 'failed', /already finished/],
		[200, 'n8n is starting up. Please wait', 'sending', /starting up/],
		[200, '<!DOCTYPE html><html></html>', 'sending', /web page/],
		[302, '', 'sending', /redirects/],
	])('a reply of %i %s is shown to the reviewer', async (status, body, state, problem) => {
		const firewall = await newFirewall(HOLD);
		const { reviewId } = await judgeOne(firewall, refund(600, resume()));
		answer = () => [status, body, { location: `${origin}/elsewhere` }];
		await firewall.reviews.decide(reviewId, APPROVE);
		await firewall.deliverNow();
		expect(received).toHaveLength(1);
		const review = await firewall.reviews.get(reviewId);
		expect(review.callback).toMatchObject({ state, problem: expect.stringMatching(problem) });
		expect(JSON.stringify(review)).not.toContain('marker');
	});

	test('nothing is sent to an n8n that has not finished starting', async () => {
		const firewall = await newFirewall(HOLD);
		const { reviewId } = await judgeOne(firewall, refund(600, resume()));
		ready = false;
		await firewall.reviews.decide(reviewId, APPROVE);
		await firewall.deliverNow();
		expect(received).toEqual([]);
		ready = true;
		later(60_000);
		await firewall.deliverNow();
		expect(received).toHaveLength(1);
	});

	test('a retry waits while a later review for the same URL is pending, and stops after release', async () => {
		const firewall = await newFirewall(HOLD);
		answer = () => [503];
		const first = await judgeOne(firewall, refund(600, resume()));
		await firewall.reviews.decide(first.reviewId, APPROVE);
		await firewall.deliverNow();
		const second = await judgeOne(firewall, refund(700, resume()));
		later(60_000);
		await firewall.deliverNow();
		await firewall.reviews.release([first.reviewId, second.reviewId], 'a');
		await firewall.deliverNow();
		expect(received).toHaveLength(1);
	});

	test('a review that joins while the callback is on its way gets a callback of its own', async () => {
		const firewall = await newFirewall(HOLD);
		const first = await judgeOne(firewall, refund(600, resume()));
		let second;
		answer = async () => [
			200,
			JSON.stringify((second ??= await judgeOne(firewall, refund(700, resume())))),
		];
		await firewall.reviews.decide(first.reviewId, REJECT);
		await firewall.deliverNow();
		await firewall.reviews.decide(second.reviewId, APPROVE);
		await firewall.deliverNow();
		expect(received.map(({ body }) => [body.decision, body.reviews.length])).toEqual([
			['reject', 1],
			['approve', 1],
		]);
	});

	test('expiry rejects, by GET where the Wait node knows no POST, at a mapped origin', async () => {
		const firewall = await newFirewall(
			`${HOLD}review: {origins: {"http://localhost:5678": "${origin}"}}`,
		);
		answer = ({ method }) => [method === 'GET' ? 200 : 404];
		await judgeOne(
			firewall,
			refund(600, { callbackUrl: 'http://localhost:5678/webhook-waiting/7?signature=marker' }),
		);
		later(25 * 3_600_000);
		await firewall.deliverNow();
		expect(received.at(-1)).toMatchObject({
			method: 'GET',
			url: '/webhook-waiting/7?signature=marker',
			body: { decision: 'reject', reason: 'The review expired.' },
		});
	});

	test('the notify URL hears of reviews and blocks, with nothing sensitive', async () => {
		const firewall = await newFirewall(
			`${HOLD}notify: {url: "${origin}/webhook/notify", blocks: true}`,
		);
		const args = { amount: 600, to: 'noor@example.com', key: fakeKey() };
		await firewall.judge([
			{ ...refund(0), tool: 'book', args },
			refund(1),
			{ ...refund(1), args: { amount: 1, command: 'rm -rf /' } },
		]);
		await firewall.deliverNow();
		expect(received.map(({ body }) => body.event).sort()).toEqual(['block', 'review']);
		expect(received.find(({ body }) => body.event === 'review').body.summary).toBe(
			'{"amount":600,"to":"[email]","key":"[secret]"}',
		);
	});

	test.each([
		['http://n8n:5678/webhook-waiting/12?signature=a', true],
		['https://example.com/n8n/webhook-waiting/12/node-id', true],
		['https://hooks.example.com/approved/x', true],
		['https://hooks.example.com/approved-not', false],
		['https://example.com/webhook-waiting/1/../../admin', false],
		['https://user:pass@example.com/webhook-waiting/1', false],
		['http://169.254.169.254/webhook-waiting/1', false],
		['http://0xa9fea9fe/webhook-waiting/1', false],
		['http://[fe80::1]/webhook-waiting/1', false],
		['file:///webhook-waiting/1', false],
	])('%s may be called: %s', (url, allowed) => {
		const check = () =>
			checkedCallbackUrl(url, {
				callbackUrls: ['https://hooks.example.com/approved'],
				origins: {},
			});
		if (allowed) expect(check()).toBe(url);
		else expect(check).toThrow(/callback URL/);
	});
});
