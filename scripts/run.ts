import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { resolve } from 'node:path';

export const PROJECT_ROOT = resolve(__dirname, '..');

/** `npm run` exports the checkout's own settings, which must not reach an install elsewhere. */
export function environmentOutsideCheckout(): NodeJS.ProcessEnv {
	const fromCheckout = /^npm_(config_(ignore_scripts|local_prefix)$|package_|lifecycle_)/i;
	return Object.fromEntries(
		Object.entries(process.env).filter(([name]) => !fromCheckout.test(name)),
	);
}

/** Runs a program to its end and returns what it printed. A failure quotes its error output. */
export function run(program: string, args: string[], options: ExecFileSyncOptions = {}): string {
	const defaults = {
		env: environmentOutsideCheckout(),
		stdio: 'pipe',
		maxBuffer: 2 ** 28,
	} as const;
	return execFileSync(program, args, { ...defaults, ...options, encoding: 'utf8' });
}
