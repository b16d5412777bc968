import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCli } from '../support/cli';
import { AGENTS, outcomeOf } from '../support/coding-agents';
import { temporaryFolder } from '../support/firewall';

const FILES = {
	claude: [
		'.claude/settings.json',
		({ hooks }) => hooks.PreToolUse[0].hooks[0],
		{ onFailure: 'block', timeout: 30 },
	],
	codex: [
		'.codex/hooks.json',
		({ hooks, version }) => ({ ...hooks.PreToolUse[0].hooks[0], version }),
		{ version: undefined },
	],
	cursor: [
		'.cursor/hooks.json',
		({ hooks, version }) => ({ ...hooks.preToolUse[0], version }),
		{ failClosed: true, version: 1 },
	],
	gemini: [
		'.gemini/settings.json',
		({ hooks }) => hooks.BeforeTool[0].hooks[0],
		{ timeout: 30_000 },
	],
	copilot: [
		'.github/hooks/a2a-firewall.json',
		({ hooks, version }) => ({ ...hooks.preToolUse[0], version }),
		{ timeoutSec: 30, version: 1 },
	],
};

let project, home, env;
beforeEach(() => {
	project = temporaryFolder();
	home = join(temporaryFolder(), "it's $HOME here");
	env = { HOME: temporaryFolder(), CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' };
});

const cli = (args, more = {}) =>
	runCli(home, args.split(' '), { cwd: project, env: { ...env, ...more } });
function save(name, text) {
	mkdirSync(dirname(join(project, name)), { recursive: true });
	writeFileSync(join(project, name), text);
	return () => readFileSync(join(project, name), 'utf8');
}

test.each(Object.entries(FILES))(
	'the command installed for %s answers',
	async (agent, [file, handlerOf, expected]) => {
		await cli(`hook install ${agent}`);
		const handler = handlerOf(JSON.parse(readFileSync(join(project, file), 'utf8')));
		expect(handler).toMatchObject(expected);
		const input = JSON.stringify(
			AGENTS[agent].input.before(project, AGENTS[agent].shell, { command: 'git push -f' }),
		);
		expect(
			outcomeOf(JSON.parse(execSync(handler.command ?? handler.bash, { input, encoding: 'utf8' }))),
		).toBe('deny');
		expect(existsSync(join(home, 'firewall.db'))).toBe(true);
	},
);

test('all else in the settings stays, and a second run changes nothing', async () => {
	const own = { matcher: 'Write', hooks: [{ type: 'command', command: 'lint' }] };
	const read = save(
		'.claude/settings.json',
		JSON.stringify({ model: 'x', hooks: { PreToolUse: [own], Stop: [own] } }, null, 2),
	);
	const original = read();
	await cli('hook install claude');
	const installed = read();
	expect(JSON.parse(installed).hooks.PreToolUse).toHaveLength(2);
	expect((await cli('hook install claude')).stdout).toMatch(/already/);
	expect(read()).toBe(installed);
	expect((await cli('doctor')).stdout).toMatch(/hooks +Installed in/);
	await cli('hook uninstall claude');
	expect(read()).toBe(original);
	expect(await cli('hook uninstall claude')).toMatchObject({
		code: 0,
		stdout: expect.stringContaining('does not have'),
	});
});

test('comments, a byte-order mark and line ends stay', async () => {
	const read = save('.gemini/settings.json', '\ufeff{\r\n\t// Mine\r\n\t"theme": "dark"\r\n}\r\n');
	const original = read();
	await cli('hook install gemini');
	expect(read()).toMatch(/^\ufeff\{\r\n\t\/\/ Mine\r\n.*BeforeTool/s);
	await cli('hook uninstall gemini');
	expect(read()).toBe(original);
});

test('settings that are not valid are left alone', async () => {
	const read = save('.cursor/hooks.json', '{\n"hooks": ');
	expect(await cli('hook install cursor')).toMatchObject({
		code: 1,
		stderr: expect.stringContaining('on line 2'),
	});
	expect(read()).toBe('{\n"hooks": ');
});

test("--user edits the user's file, and a configured server is kept for the hook", async () => {
	await cli('hook install codex --user', {
		A2A_FIREWALL_URL: 'http://127.0.0.1:1',
		A2A_FIREWALL_API_KEY: 'agt_marker',
	});
	expect(readFileSync(join(env.HOME, '.codex/hooks.json'), 'utf8')).not.toContain('agt_marker');
	expect(JSON.parse(readFileSync(join(home, 'server.json'), 'utf8'))).toEqual({
		url: 'http://127.0.0.1:1',
		apiKey: 'agt_marker',
	});
});
