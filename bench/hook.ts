import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sideBySide, timed } from './measure';
import { TicketWriter } from './nodes/tickets';
import { duration, figure, printTable } from './table';

const CLI = join(__dirname, '../dist/cli.js');
const PEER = join(__dirname, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js');
const COMMANDS = {
	'An ordinary command': [
		'npm test -- --watch=false',
		'git status && git diff --stat',
		'grep -rn TODO src | head -20',
	],
	'A blocked command': ['git push --force origin main', 'rm -rf /', 'sudo rm -rf /etc'],
};

export async function run(): Promise<void> {
	const folder = mkdtempSync(join(tmpdir(), 'a2a-bench-hook-'));
	const project = join(folder, 'project');
	mkdirSync(project);
	writeFileSync(join(folder, 'empty.js'), '');
	const env = { ...process.env, HOME: folder, A2A_FIREWALL_HOME: join(folder, 'firewall') };
	const start = (args: string[], input = '', expected = /^/, variables = env): Promise<number> =>
		timed(() => {
			const { status, stdout } = spawnSync(process.execPath, args, {
				input,
				env: variables,
				cwd: project,
				encoding: 'utf8',
			});
			if (status !== 0 || !expected.test(stdout))
				throw new Error(`${args.join(' ')} answered ${status}: ${stdout}`);
		});
	const event = (fields: object): string =>
		JSON.stringify({ session_id: 'bench', cwd: project, tool_name: 'Bash', ...fields });
	const empty = (): Promise<number> => start([join(folder, 'empty.js')]);
	const options = { rounds: 25, warmUp: 3 };

	const alone = { ...env, A2A_FIREWALL_HOME: join(folder, 'alone'), A2A_FIREWALL_NO_RESIDENT: '1' };
	const rows = [];
	for (const [name, commands] of Object.entries(COMMANDS)) {
		const input = (round: number): string =>
			event({
				hook_event_name: 'PreToolUse',
				tool_input: { command: commands[round % commands.length] },
			});
		const expected = name.includes('blocked') ? /"deny"/ : /^(\{\}\n)?$/;
		const times = await sideBySide(
			{
				empty,
				ours: (round) => start([CLI, 'hook', 'claude'], input(round), expected),
				alone: (round) => start([CLI, 'hook', 'claude'], input(round), expected, alone),
				peer: (round) => start([PEER, 'hook', '--coding-cli'], input(round), expected),
			},
			options,
		);
		const [ours, peer] = [times.ours - times.empty, times.peer - times.empty];
		rows.push([
			name,
			duration(ours),
			duration(peer),
			figure(ours / peer),
			duration(times.alone - times.empty),
		]);
	}
	printTable(
		[
			'Whole process, less an empty script',
			'Ours',
			'cc-safety-net',
			'Ours / theirs',
			'Ours, with no resident process',
		],
		rows,
	);

	const tickets = new TicketWriter(7);
	const result = (bytes: number): string =>
		event({
			hook_event_name: 'PostToolUse',
			tool_input: {},
			tool_response: { stdout: JSON.stringify(tickets.ticket(bytes)) },
		});
	const [small, large] = [result(2000), result(200_000)];
	const { empty: base, ...others } = await sideBySide(
		{
			empty,
			'Hook, a result of 2 KB': () => start([CLI, 'hook', 'claude'], small),
			'Hook, a result of 200 KB': () => start([CLI, 'hook', 'claude'], large),
			'`--help`': () => start([CLI, '--help']),
			'`check`, one prompt': () =>
				start([CLI, 'check'], '{"kind":"prompt","text":"Where is my order?"}'),
			'`trail show`': () => start([CLI, 'trail', 'show']),
		},
		{ rounds: 11 },
	);
	printTable(
		['Whole process, less an empty script', 'Ours'],
		Object.entries(others).map(([name, time]) => [name, duration(time - base)]),
	);
	rmSync(folder, { recursive: true });
}
