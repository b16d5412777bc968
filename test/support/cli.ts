import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const CLI = join(__dirname, '../../dist/cli.js');

/** Runs the built command on a home folder. */
export async function runCli(home, args, { input = '', env = {}, cwd = undefined } = {}) {
	const child = spawn(process.execPath, [CLI, ...args], {
		cwd,
		env: { ...process.env, A2A_FIREWALL_HOME: home, ...env },
	});
	child.stdin.on('error', () => undefined).end(input);
	const [stdout, stderr, [code]] = await Promise.all([
		text(child.stdout),
		text(child.stderr),
		once(child, 'exit'),
	]);
	return {
		code,
		stdout,
		stderr,
		json: () =>
			stdout
				.trim()
				.split('\n')
				.map((line) => JSON.parse(line)),
	};
}
