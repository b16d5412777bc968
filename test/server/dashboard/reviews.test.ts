import { createServer } from 'node:http';
import fc from 'fast-check';
import { Visible } from '../../../src/server/dashboard/view/content';
import { judgeOne } from '../../support/firewall';
import { call } from './sample-workspace';
import { signedIn, textOf } from './support';

async function withReview(args = {}, more = {}) {
	const setting = await signedIn();
	const event = call('refund', { amount: 900, ...args }, more);
	return { ...setting, id: (await judgeOne(setting.firewall, event)).reviewId };
}

test('the queue shows what is held and why', async () => {
	const { visitor } = await withReview({ order: { lines: ['two lamps'] } });
	const page = await visitor.read('/reviews');
	expect(page).toContain('Refunds above 500 need approval');
	expect(page).toContain('amount 900 order lines 1. two lamps');
	expect(page).toContain('Expires in 24 h');
});

test("a call's folder is shown, without personal data", async () => {
	const { visitor } = await withReview({}, { cwd: '/home/noor@example.com/shop' });
	expect(await visitor.read('/reviews')).toMatch(/Folder \/home\/email#\w+\/shop/);
});

test.each([
	['approve', 'approved'],
	['reject', 'rejected'],
])("%s is recorded with the note and the key's name", async (decision, status) => {
	const { visitor, firewall, id } = await withReview();
	const page = await visitor.submit('/decide', { id, decision, note: 'Checked\r\nby phone' });
	expect(page).toMatch(new RegExp(`${status}: refund.*Nothing is waiting`, 'i'));
	expect(await firewall.reviews.get(id)).toMatchObject({
		status,
		reviewer: 'night-shift',
		note: 'Checked\nby phone',
	});
	expect(await visitor.read('/reviews?show=decided')).toContain(
		'by night-shift just now Checked by phone',
	);
});

test('GET, HEAD and a form with no decision decide nothing', async () => {
	const { visitor, firewall, id } = await withReview();
	for (const path of ['/decide', '/review', '/reviews'])
		for (const method of ['GET', 'HEAD'])
			await visitor.request(`${path}?id=${id}&decision=approve&token=${visitor.token}`, { method });
	expect(await visitor.submit('/decide', { id })).toContain('must be "approve" or "reject"');
	expect(await firewall.reviews.status(id)).toBe('pending');
});

test('the slower of two reviewers learns who decided', async () => {
	const { visitor, firewall, id } = await withReview();
	await firewall.reviews.decide(id, { decision: 'reject', reviewer: 'day-shift' });
	expect(await visitor.submit('/decide', { id, decision: 'approve' })).toContain(
		'not recorded: this review was already rejected by day-shift',
	);
});

test.each([5000, 300_000])('%i characters are approved only where all is shown', async (size) => {
	const { visitor, id } = await withReview({ text: `${'word '.repeat(size / 5)}the very end` });
	const [queue, own] = [await visitor.html('/reviews'), await visitor.html(`/review?id=${id}`)];
	expect(queue).not.toMatch(/the very end|value="approve"/);
	expect(own).toMatch(/the very end.*value="approve"/s);
});

test('markup stays text, and hidden characters are named', async () => {
	const smuggled = [...'<b>pay'].map((c) => String.fromCodePoint(0xe0000 + c.charCodeAt(0)));
	const { visitor, firewall } = await signedIn(
		'rules: [{ id: all, when: true, action: review }]\nbuiltin: { prompt-injection: review }',
	);
	const args = { '<i>\u200b': `<img src=x> a\u202Efdp.exe 👩‍👩‍👧 ❤️ ${smuggled.join('')}` };
	await judgeOne(firewall, call('<u>', args, { agent: '"><s>' }));
	const html = await visitor.html('/reviews');
	expect(html).not.toMatch(/<(i|b|u|s|img src=x)>|[\u200b\u202E\u{e0000}-\u{e007f}]/u);
	expect(textOf(html)).toContain(
		'<i> U+200B <img src=x> a U+202E fdp.exe 👩‍👩‍👧 ❤️ hidden text: <b>pay',
	);
});

test('no text yields markup or a character that turns the reading order', async () => {
	const unit = fc.oneof(
		fc.constantFrom(...'<>&"\u202e\u2066\u200d\r\0❤\u{e003c}'),
		fc.string({ unit: 'binary', maxLength: 1 }),
	);
	await fc.assert(
		fc.property(fc.string({ unit }), (text) => {
			const html = String(Visible({ text })).replace(/<\/?mark>/g, '');
			expect(html).not.toMatch(/[<>\p{Bidi_Control}\0]/u);
		}),
		{ seed: 3, numRuns: 500 },
	);
});

test('a secret in held content is masked', async () => {
	const secret = `ghp_${'aB3dE5gH7jK9mN1pQ2'.repeat(2)}`;
	const { visitor, firewall } = await signedIn('rules: [{ id: all, when: true, action: review }]');
	const { reviewId } = await judgeOne(firewall, call('save', { memo: `use ${secret}` }));
	const page = await visitor.read(`/review?id=${reviewId}`);
	expect(page).toContain('use [secret]');
	expect(page).not.toContain(secret);
});

test('a callback that cannot be delivered shows its problem, and never its URL', async () => {
	const misrouted = createServer((_, reply) => reply.writeHead(502).end());
	await new Promise((ready) => misrouted.listen(0, '127.0.0.1', ready));
	const callbackUrl = `http://127.0.0.1:${misrouted.address().port}/webhook-waiting/41?signature=abc`;
	const { visitor, firewall, id } = await withReview({}, { review: { callbackUrl } });
	expect(await visitor.read('/reviews')).toContain(
		'Wakes the workflow once all its items are decided',
	);
	await visitor.submit('/decide', { id, decision: 'approve' });
	await firewall.deliverNow();
	misrouted.close();
	const page = await visitor.read('/reviews?show=decided');
	expect(page).toContain((await firewall.reviews.get(id)).callback.problem);
	expect(page).toContain('Retrying 1 attempt');
	expect(page).not.toContain('signature=abc');
});

test('a long queue is paged, and an unknown review is explained', async () => {
	const { visitor, firewall } = await signedIn();
	await firewall.judge(Array.from({ length: 23 }, (_, n) => call('refund', { amount: 900 + n })));
	expect((await visitor.html('/reviews')).match(/data-review=/g)).toHaveLength(20);
	expect((await visitor.html('/reviews?from=20')).match(/data-review=/g)).toHaveLength(3);
	expect(await (await visitor.request('/pending')).json()).toBe(23);
	expect((await visitor.request('/review?id=gone%00')).status).toBe(404);
});
