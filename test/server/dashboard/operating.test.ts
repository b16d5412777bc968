import { judgeOne, newFirewall } from '../../support/firewall';
import { newServer } from '../../support/server';
import { atTime, call } from './sample-workspace';
import { signedIn, Visitor } from './support';

const HOUR_MS = 3_600_000;
const forcePush = (more = {}) => call('Bash', { command: 'git push --force origin main' }, more);
const small = (more = {}) => call('refund', { amount: 5 }, more);

describe('overview', () => {
	test('says how to begin while there are no verdicts', async () => {
		const { visitor } = await signedIn();
		expect(await visitor.read('/?period=month')).toContain('last 30 days To connect n8n');
	});

	test('counts each verdict of the period once, as more arrive', async () => {
		const { visitor, firewall } = await signedIn();
		await atTime(Date.now() - 72 * HOUR_MS, () => firewall.judge([small(), small()]));
		await atTime(Date.now() - 5 * HOUR_MS, () => firewall.judge([small()]));
		expect(await visitor.read('/')).toContain('Allowed 1 100% of all');
		await firewall.judge([small(), call('refund', { amount: 900 })]);
		expect(await visitor.read('/')).toMatch(/Allowed 2 66.6%.* Held 1 .*Top rules large-refund 1/);
		expect(await visitor.html('/?period=week')).toContain('0 blocked, 1 held, 0 warned, 4 allowed');
	});

	test('counts stay exact from any hour, as days pass', async () => {
		const firewall = await newFirewall();
		const start = Date.parse('2026-03-01T00:30Z');
		for (let hour = 0; hour < 80; hour++) {
			await atTime(start + hour * HOUR_MS, async () => {
				await firewall.judge([small()]);
				for (const from of [0, 5, 24, 47].filter((from) => from <= hour)) {
					expect(await firewall.trail.tally(['decision'], start + from * HOUR_MS)).toEqual([
						{ decision: 'allow', count: hour - from + 1, last_time: Date.now() },
					]);
				}
			});
		}
	});

	test("the chart's days are the viewer's", async () => {
		const { app, key, firewall } = await signedIn();
		await atTime(Date.parse('2026-03-09T20:30Z'), async () => {
			await firewall.judge([small()]);
			const visitor = await new Visitor(app).signIn(key.key, { timeZone: 'Asia/Tokyo' });
			const html = await visitor.html('/?period=week');
			expect(html).toContain('<title>10 Mar\nAllowed: 1</title>');
			expect(html.match(/class="bar"/g)).toHaveLength(2 * 7);
		});
	});
});

describe('trail', () => {
	const numbersOn = (html) => [...html.matchAll(/record\?number=(\d+)/g)].map(([, n]) => Number(n));

	test('filters combine, and hold from page to page', async () => {
		const { visitor, firewall } = await signedIn();
		await firewall.judge([
			forcePush({ agent: 'a&b' }),
			...Array(45).fill(small({ agent: 'a&b' })),
			small(),
		]);
		const first = await visitor.html('/trail?agent=+a%26b+&show=allow&period=day');
		const older = /href="([^"]+)">Older/.exec(first)[1].replaceAll('&amp;', '&');
		const numbers = [...numbersOn(first), ...numbersOn(await visitor.html(older))];
		expect(numbers).toEqual(Array.from({ length: 45 }, (_, n) => 48 - n));
		expect(numbersOn(await visitor.html('/trail?rule=git-force-push&session=chat-1'))).toEqual([3]);
		expect(await visitor.read('/trail?agent=nobody')).toContain('No records match');
	});

	test('a view verifies only what is new, and a full check finds an older edit', async () => {
		const { visitor, firewall } = await signedIn();
		const settled = async () => {
			for (;;) {
				const page = await visitor.read('/trail');
				if (page.includes('The trail is')) return page;
				await new Promise(setImmediate);
			}
		};
		expect(await settled()).toContain('The trail is whole up to record 2');
		await firewall.core.store.write((db) =>
			db.updateTable('trail').set({ agent: 'x' }).where('seq', '=', 1).execute(),
		);
		await firewall.judge([small()]);
		expect(await settled()).toContain('The trail is whole up to record 3');
		await visitor.post('/verify');
		await firewall.judge([small()]);
		expect(await settled()).toContain('The trail is broken. Record 1 was edited');
	});
});

describe('session', () => {
	test.each([
		['session', [true, false, false]],
		['agent', [true, true, false]],
		['all', [true, true, true]],
	])('an exception for %s reaches as far as the page said', async (reach, passes) => {
		const { visitor, firewall } = await signedIn();
		await judgeOne(firewall, forcePush());
		const before = await visitor.read('/session?name=chat-1');
		const after = await visitor.submit('/exception', {
			record: 3,
			reach,
			back: './session?name=chat-1',
		});
		expect(before).toContain(/now has an exception. (.*? session[^.]*\.)/.exec(after)[1]);
		const verdicts = await firewall.judge(
			[{}, { session: 'other' }, { agent: 'other' }].map(forcePush),
		);
		expect(verdicts.map(({ decision }) => decision === 'allow')).toEqual(passes);
		expect(await firewall.policies.show()).toMatchObject({
			author: 'night-shift',
			text: expect.stringContaining('# Money'),
		});
	});

	test('is found by a mail address, which the page does not repeat', async () => {
		const { visitor, firewall } = await signedIn();
		await judgeOne(firewall, forcePush({ session: 'kim@example.org' }));
		const page = await visitor.read('/session?name=kim@example.org');
		const [, label] = /Session (email#\w+)/.exec(page);
		expect(page).not.toContain('kim@');
		expect(await visitor.read(`/session?name=${encodeURIComponent(label)}`)).toContain('git push');
	});
});

test('the kill switch blocks an agent, takes no exception, and can be turned off', async () => {
	const { visitor, firewall } = await signedIn();
	const form = { name: ' Billing ', back: './agents' };
	expect(await visitor.submit('/suspend-agent', form)).toContain('billing Suspended');
	expect((await judgeOne(firewall, small())).decision).toBe('block');
	expect(await visitor.read('/record?number=4')).toContain('Resume it instead');
	expect(await visitor.submit('/exception', { record: 4, reach: 'all' })).toContain(
		'No exception fits',
	);
	expect(await visitor.submit('/resume-agent', form)).toContain('billing Active 1');
	expect((await judgeOne(firewall, small())).decision).toBe('allow');
});

test('a new key is shown once, works, and can be revoked', async () => {
	const { visitor, firewall } = await signedIn();
	expect(await visitor.submit('/create-key', { name: 'x', role: 'root' })).toContain(
		'Choose a role',
	);
	await visitor.post('/create-key', { name: 'crawler', role: 'agent' });
	const [key] = /agt_[\w-]+/.exec(await visitor.html('/keys'));
	expect(await visitor.html('/keys')).not.toContain(key);
	const { id } = await firewall.keys.authenticate(key);
	expect(await visitor.submit('/revoke-key', { id, back: './keys' })).toContain('Revoked just now');
	expect(await firewall.keys.authenticate(key)).toBeUndefined();
	expect(await visitor.read('/trail')).toContain('was revoked. by night-shift');
});

test("the server's own failures reach its fault log, and a visitor's mistakes do not", async () => {
	const { url, key, firewall, faults } = await newServer();
	const browser = { request: (path, init) => fetch(url + path, { ...init, redirect: 'manual' }) };
	const visitor = await new Visitor(browser).signIn(key);
	await visitor.submit('/policy', { text: 'mode: nope' });
	await visitor.read('/record?number=999');
	expect(faults).toEqual([]);

	await firewall.core.store.write((db) => db.schema.dropTable('tallies').execute());
	expect((await visitor.request('/agents')).status).toBeGreaterThanOrEqual(500);
	expect(faults).toHaveLength(1);
});
