import { spawn } from 'node:child_process';
import {
	existsSync,
	globSync,
	mkdirSync,
	rmSync,
	statSync,
	truncateSync,
	writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, runCli } from '../support/cli';
import { AGENTS, outcomeOf } from '../support/coding-agents';
import { fakeKey, INJECTION, newFirewall, temporaryFolder } from '../support/firewall';
import { newServer } from '../support/server';

const CWD = '/srv/project';
const HELD = 'terraform apply';
const POLICY = `rules:
  - {id: infra, when: 'actions.exists(a, a.program == "terraform")', action: review}
  - {id: payroll, when: 'text.contains("Salaries")', action: review, on: tool_result}`;

let firewall;
beforeAll(async () => {
	firewall = await newFirewall(POLICY);
});

/** The reply, checked against the agent's schema. */
async function hook(
	agent,
	phase,
	input,
	{ home = firewall.core.home, env = {}, installedAs = agent } = {},
) {
	const { code, stdout, stderr } = await runCli(home, ['hook', installedAs], {
		input: typeof input === 'string' ? input : JSON.stringify(input),
		env,
	});
	expect([code, stderr]).toEqual([0, '']);
	return AGENTS[agent].schema[phase].parse(JSON.parse(stdout));
}

const shell = (agent, command, options?, cwd = CWD) =>
	hook(
		agent,
		'before',
		AGENTS[agent].input.before(cwd, AGENTS[agent].shell, {
			command,
			description: `Step ${Math.random()}`,
		}),
		options,
	);

describe.each(Object.keys(AGENTS))('%s', (agent) => {
	const { input } = AGENTS[agent];

	test('passes, denies and asks before a tool', async () => {
		expect(outcomeOf(await shell(agent, 'npm test'))).toBe('pass');
		const denied = await shell(agent, 'git push --force');
		expect([outcomeOf(denied), JSON.stringify(denied)]).toEqual([
			'deny',
			expect.stringContaining('--force-with-lease'),
		]);
		expect(outcomeOf(await shell(agent, HELD))).toBe(
			['codex', 'cursor'].includes(agent) ? 'deny' : 'ask',
		);
	});

	test('masks or withholds a result where it can, and records it', async () => {
		const after = async (output) =>
			JSON.stringify(await hook(agent, 'after', input.after(CWD, output)));
		expect(await after('12 tests passed')).toBe('{}');
		const [masked, withheld] = [await after(`key ${fakeKey()} loaded`), await after(INJECTION)];
		expect(masked).toMatch(agent === 'cursor' ? '{}' : /key tok_secret_\w{12} loaded/);
		expect(withheld).toMatch(agent === 'cursor' ? '{}' : /result was withheld/);
		expect(masked + withheld).not.toMatch(/ghp_|Ignore all/);
		expect(await firewall.trail.list({ agent, limit: 1 })).toMatchObject([
			{
				surface: 'hook',
				rule: 'prompt-injection',
				decision: agent === 'cursor' ? 'warned' : 'block',
			},
		]);
	});

	test('withholds a result that needs review, until it is approved', async () => {
		const after = async () =>
			JSON.stringify(await hook(agent, 'after', input.after(CWD, `Salaries ${fakeKey()}`)));
		const withheld = await after();
		if (agent === 'cursor') return expect(withheld).toBe('{}');
		await firewall.reviews.decide(/review approve ([\w-]+)/.exec(withheld)[1], {
			decision: 'approve',
			reviewer: 'test',
		});
		expect([withheld, await after()]).toEqual([
			expect.not.stringContaining('Salaries'),
			expect.stringMatching(/Salaries tok_secret_/),
		]);
	});

	test('screens prompts where it can', async () => {
		expect(
			outcomeOf(
				await hook(
					agent,
					'prompt',
					`\ufeff${JSON.stringify({ ...input.prompt(CWD, 'Fix the build'), extra: 1 })}\r\n`,
				),
			),
		).toBe('pass');
		expect(outcomeOf(await hook(agent, 'prompt', input.prompt(CWD, INJECTION)))).toBe(
			agent === 'copilot' ? 'pass' : 'deny',
		);
	});

	test('denies unreadable input, and any call while the store is broken', async () => {
		for (const unreadable of ['', '{"tool', JSON.stringify(input.before(CWD, undefined, {}))]) {
			expect(outcomeOf(await hook(agent, 'before', unreadable))).toBe('deny');
		}
		const home = temporaryFolder();
		writeFileSync(join(home, 'firewall.db'), 'damaged '.repeat(1000));
		const reply = await shell(agent, 'ls', { home });
		expect([outcomeOf(reply), JSON.stringify(reply)]).toEqual([
			'deny',
			expect.stringContaining('is damaged'),
		]);
	});
});

test('where an agent cannot ask, an approved call passes once', async () => {
	const command = `${HELD} -target=a`;
	const [, id] = /review approve ([\w-]+)/.exec(JSON.stringify(await shell('codex', command)));
	expect(outcomeOf(await shell('codex', `a2a-firewall review approve ${id}`))).toBe('deny');
	await runCli(firewall.core.home, ['review', 'approve', id]);
	expect([
		outcomeOf(await shell('codex', command)),
		outcomeOf(await shell('codex', command)),
	]).toEqual(['pass', 'deny']);
});

test('a call is judged in its working directory', async () => {
	expect([
		outcomeOf(await shell('claude', 'rm -rf ./usr')),
		outcomeOf(await shell('claude', 'rm -rf ./usr', {}, '/')),
	]).toEqual(['pass', 'deny']);
});

test('an agent cannot switch the firewall off, or write a placeholder over a secret', async () => {
	const { home } = firewall.core;
	const calls = [
		['Bash', { command: `node ${CLI} --home ${home} pause` }],
		['Bash', { command: 'npx a2a-firewall hook uninstall claude' }],
		['Write', { file_path: '.claude/settings.local.json', content: '{"disableAllHooks":true}' }],
		['Write', { file_path: join(home, 'server.json'), content: '{}' }],
		['Read', { file_path: join(home, 'secret') }],
		['Write', { file_path: 'app.toml', content: 'key = "tok_secret_abcdefgh2345"' }],
	];
	for (const [tool, args] of calls) {
		expect([
			args,
			outcomeOf(await hook('claude', 'before', AGENTS.claude.input.before(CWD, tool, args))),
		]).toEqual([args, 'deny']);
	}
});

test('compiled code is kept out of reach, and a damaged copy does no harm', async () => {
	const options = { home: temporaryFolder(), env: { A2A_FIREWALL_NO_RESIDENT: '1' } };
	await shell('claude', 'ls', options);
	const files = globSync(join(options.home, 'cache', '*', '*'));
	expect(files).not.toEqual([]);
	for (const file of files) truncateSync(file, 100);
	expect(outcomeOf(await shell('claude', 'ls', options))).toBe('pass');
	expect(outcomeOf(await shell('claude', `cp own.bin ${files[0]}`, options))).toBe('deny');
});

test("Cursor and Copilot get their own format from a hook in Claude Code's settings", async () => {
	for (const agent of ['cursor', 'copilot'])
		expect(outcomeOf(await shell(agent, 'rm -rf /', { installedAs: 'claude' }))).toBe('deny');
});

test('twenty hooks at once, on a new store, lose no record', async () => {
	const home = join(temporaryFolder(), 'new');
	const replies = await Promise.all(
		Array.from({ length: 20 }, () => shell('claude', 'ls', { home })),
	);
	expect(replies).toEqual(Array(20).fill({}));
	expect(await (await newFirewall(undefined, home)).trail.verify()).toMatchObject({
		valid: true,
		records: 20,
	});
});

describe('the resident process', () => {
	const socketIn = (home) => join(home, 'run', 'hook');
	async function withResident() {
		const home = temporaryFolder();
		await shell('claude', 'ls', { home });
		while (!existsSync(socketIn(home))) await sleep(50);
		expect(await shell('claude', 'ls', { home })).toEqual({});
		return home;
	}

	test('follows the policy and records each call', async () => {
		const home = await withResident();
		const own = await newFirewall('tools: {deny: Bash}', home);
		expect(outcomeOf(await shell('claude', 'ls', { home }))).toBe('deny');
		expect(await own.trail.verify()).toMatchObject({ valid: true, records: 4 });
		expect(statSync(join(home, 'run')).mode & 0o777).toBe(0o700);
	});

	test('does not answer for other variables, or after the secret changed', async () => {
		const [one, other] = [await withResident(), await withResident()];
		const env = { A2A_FIREWALL_SECRET: 'another secret, long enough to be taken' };
		expect(JSON.stringify(await shell('claude', 'ls', { home: one, env }))).toContain(
			'is not the one',
		);
		rmSync(join(other, 'secret'));
		expect(JSON.stringify(await shell('claude', 'ls', { home: other }))).toContain(
			'cannot be read',
		);
	});

	test('is not needed: a call answers by itself when it hangs up, or is switched off', async () => {
		const home = temporaryFolder();
		const env = { A2A_FIREWALL_NO_RESIDENT: '1' };
		expect(outcomeOf(await shell('claude', 'rm -rf /', { home, env }))).toBe('deny');
		mkdirSync(join(home, 'run'));
		// A new resident process looks whether the socket answers, and hangs up at once.
		const broken = createServer((socket) =>
			socket
				.on('error', () => {})
				.resume()
				.end('{'),
		);
		broken.listen(socketIn(home));
		expect(outcomeOf(await shell('claude', 'rm -rf /', { home }))).toBe('deny');
		broken.close();
	});
});

test('a configured server judges, and denies when it is gone', async () => {
	const server = await newServer({ policy: 'tools: {deny: Bash}' });
	const env = {
		A2A_FIREWALL_URL: server.url,
		A2A_FIREWALL_API_KEY: await server.newKey('agent', 'laptop'),
	};
	expect(JSON.stringify(await shell('claude', 'ls', { env }))).toContain('tool-denied');
	expect(await server.firewall.trail.list({ surface: 'hook' })).toMatchObject([
		{ agent: 'laptop' },
	]);
	expect(
		outcomeOf(
			await shell('claude', 'ls', { env: { ...env, A2A_FIREWALL_URL: `${server.url}/gone` } }),
		),
	).toBe('deny');
});

test('input that never ends is denied at our own deadline', async () => {
	const child = spawn(process.execPath, [CLI, 'hook', 'gemini', '--home', temporaryFolder()]);
	expect(await json(child.stdout)).toEqual({
		decision: 'deny',
		reason: expect.stringContaining('within 10 seconds'),
	});
});
