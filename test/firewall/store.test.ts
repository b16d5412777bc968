import { execFile } from 'node:child_process';
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { until } from '../../scripts/service';
import { openFirewall } from '../../src';
import { Firewall } from '../../src/firewall/firewall';
import { STORE_FILE } from '../../src/firewall/home';
import { MIGRATIONS } from '../../src/store/migrations';
import { FORMAT_VERSION } from '../../src/store/store';
import { judgeOne, newFirewall, temporaryFolder } from '../support/firewall';

const PROMPT = { kind: 'prompt', text: 'Where is my order?' };

async function judgeIn(home, options = {}) {
	const client = openFirewall({ home, ...options });
	const [verdict] = await client.judge([PROMPT]);
	await client.close();
	return verdict;
}

test('the format version counts the migrations', () => {
	expect(MIGRATIONS).toHaveLength(FORMAT_VERSION);
});

test('processes that start together on an empty folder share one secret and one chain', async () => {
	const home = join(temporaryFolder(), 'new');
	const program = `
		const client = require(process.argv[1]).openFirewall({ home: process.argv[2] });
		(async () => {
			for (let round = 0; round < 20; round++) {
				const [verdict] = await client.judge([{ kind: 'tokenize', text: 'noor@example.com' }]);
				console.log(verdict.text ?? verdict.reason);
			}
		})();`;
	const runs = await Promise.all(
		Array.from({ length: 6 }, () =>
			promisify(execFile)(process.execPath, ['-e', program, join(__dirname, '../..'), home]),
		),
	);
	expect([...new Set(runs.flatMap(({ stdout }) => stdout.trim().split('\n')))]).toEqual([
		expect.stringMatching(/^tok_email_/),
	]);
	expect(await (await newFirewall(undefined, home)).trail.verify()).toMatchObject({
		valid: true,
		records: 120,
	});
	for (const file of ['secret', 'firewall.db'])
		expect(statSync(join(home, file)).mode & 0o777).toBe(0o600);
});

test.each([
	['a lost secret', (home) => rmSync(join(home, 'secret')), /cannot be read \(ENOENT\)\. Restore/],
	[
		'a wrong secret',
		(home) => writeFileSync(join(home, 'secret'), 'x'.repeat(43)),
		/is not the one/,
	],
	['an emptied secret', (home) => writeFileSync(join(home, 'secret'), ''), /shorter than/],
])('%s blocks and names the cause', async (_, damage, message) => {
	const home = temporaryFolder();
	await judgeIn(home);
	damage(home);
	expect(await judgeIn(home)).toMatchObject({
		decision: 'block',
		reason: expect.stringMatching(message),
	});
});

test('a damaged file and an unwritable folder block, and name the cause', async () => {
	const home = temporaryFolder();
	writeFileSync(join(home, 'firewall.db'), 'not a database '.repeat(500));
	expect((await judgeIn(home)).reason).toMatch(/is damaged/);
	expect((await judgeIn(join(home, 'firewall.db', 'below'))).reason).toMatch(/cannot be written/);
});

test('a store from a newer release is refused', async () => {
	const firewall = await newFirewall();
	await firewall.core.store.write((db) =>
		db.insertInto('format').values({ version: 99 }).execute(),
	);
	await expect(Firewall.open({ home: firewall.core.home })).rejects.toThrow(/newer release/);
});

test('a writer waits for a lock without holding the event loop', async () => {
	const holder = await newFirewall();
	const waiter = await newFirewall(undefined, holder.core.home);
	let verdict;
	await holder.core.store.write(async () => {
		verdict = judgeOne(waiter, PROMPT);
		await new Promise((resolve) => setTimeout(resolve, 100));
	});
	expect((await verdict).decision).toBe('allow');
});

test("another process's change of policy holds from the next call", async () => {
	const one = await newFirewall();
	expect((await judgeOne(one, PROMPT)).decision).toBe('allow');
	await newFirewall('rules: [{id: all, when: "true", action: block, on: prompt}]', one.core.home);
	expect((await judgeOne(one, PROMPT)).decision).toBe('block');
});

test('options that contradict each other block', async () => {
	expect((await judgeIn(temporaryFolder(), { apiKey: 'ws_x' })).reason).toMatch(/no Firewall URL/);
	expect(
		(await judgeIn(temporaryFolder(), { url: 'http://127.0.0.1:1', policy: 'mode: observe' }))
			.reason,
	).toMatch(/its own policy/);
	expect((await judgeIn(temporaryFolder(), { policy: 'mode: off' })).reason).toMatch(
		/line 1: mode must be one of/,
	);
});

test('content past a limit blocks that event alone', async () => {
	const nested = (levels) => Array.from({ length: levels }).reduce((inner) => ({ a: inner }), 'x');
	const circular = {};
	Object.assign(circular, { left: circular, right: circular });
	const verdicts = await (
		await newFirewall()
	).judge([
		{ kind: 'prompt', args: nested(100) },
		{ kind: 'prompt', args: nested(101) },
		{ kind: 'prompt', args: circular },
		{ kind: 'prompt', text: 'é'.repeat(9 * 1024 * 1024) },
		null,
		{ kind: 'prompt', text: 5 },
		{
			kind: 'prompt',
			args: { at: new Date(0), big: 10n, none: undefined, bytes: Buffer.from('x') },
		},
	]);
	expect(verdicts.map(({ decision, error }) => error?.code ?? decision)).toEqual([
		'allow',
		'too_large',
		'too_large',
		'too_large',
		'bad_request',
		'bad_request',
		'allow',
	]);
});

test("a busy store's log reaches the main file long before SQLite would move it", async () => {
	const home = temporaryFolder();
	const firewall = await newFirewall(undefined, home);
	const sizeOf = (suffix) => statSync(join(home, STORE_FILE + suffix)).size;
	await firewall.judge(Array(10_000).fill(PROMPT));

	await until('the main file to grow', () => sizeOf('') > 1_000_000);
	expect(sizeOf('-wal')).toBeLessThan(6000 * 4096);
	expect(await firewall.trail.verify()).toMatchObject({ valid: true });
});

test('a store that is moved away while in use blocks, until it is back', async () => {
	const home = join(temporaryFolder(), 'home');
	const firewall = await newFirewall(undefined, home);
	renameSync(home, `${home}.old`);
	await sleep(150);
	expect(await judgeOne(firewall, PROMPT)).toMatchObject({
		decision: 'block',
		reason: expect.stringContaining('moved or replaced'),
	});
	renameSync(`${home}.old`, home);
	expect((await judgeOne(firewall, PROMPT)).decision).toBe('allow');
});
