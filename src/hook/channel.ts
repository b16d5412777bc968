import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

// What a hook call and the resident process share. A request is three lines: identity, agent, input.

export const DEADLINE_MS = 10_000;
// A longer path would be cut short by the system, and lie outside the private folder.
const MAX_SOCKET_PATH_BYTES = 100;

/** Undefined where there is to be no resident process. */
export function socketPathIn(home: string): string | undefined {
	const path = join(home, 'run', 'hook');
	const isOff = process.env.A2A_FIREWALL_NO_RESIDENT || process.platform === 'win32';
	return isOff || Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES ? undefined : path;
}

/** Equal only for processes that would answer alike: the same installation and variables. */
export function identity(): string {
	const program = realpathSync(process.argv[1]);
	const variables = Object.keys(process.env).filter(
		(name) => name.startsWith('A2A_FIREWALL_') || name === 'HOME',
	);
	return JSON.stringify([
		program,
		statSync(program).ctimeMs,
		variables.sort().map((name) => [name, process.env[name]]),
	]);
}

/** Undefined if the stream fails, or does not end in time. */
export function readToEnd(stream: Readable, withinMs: number): Promise<string | undefined> {
	return new Promise((resolve) => {
		let text = '';
		const timer = setTimeout(resolve, withinMs, undefined);
		const settle = (result: string | undefined): void => {
			clearTimeout(timer);
			resolve(result);
		};
		stream
			.setEncoding('utf8')
			.on('data', (piece: string) => (text += piece))
			.on('end', () => settle(text))
			.on('error', () => settle(undefined));
	});
}
