import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { configuredServer } from '../client/configured-server';
import { FirewallError } from '../common/errors';
import type { Firewall, FirewallOptions } from '../firewall/firewall';
import { defaultHome, STORE_FILE } from '../firewall/home';
import { remark } from './terminal';

export function homeOf(command: Command): string {
	const { home } = command.optsWithGlobals<{ home?: string }>();
	return home ? resolve(home) : defaultHome();
}

export function hasStore(home: string): boolean {
	return Boolean(process.env.A2A_FIREWALL_DATABASE_URL) || existsSync(join(home, STORE_FILE));
}

/** Who makes a change, for the trail. */
export function operator(): string {
	try {
		return `cli:${userInfo().username}`;
	} catch {
		// A container can run under an id that has no name.
		return `cli:${process.getuid?.()}`;
	}
}

/** A command that writes says which store it opened. One that reads makes no store. */
export async function withFirewall<Result>(
	command: Command,
	access: 'read' | 'write',
	use: (firewall: Firewall) => Promise<Result>,
	options?: Partial<FirewallOptions>,
): Promise<Result> {
	const home = homeOf(command);
	const isNew = !hasStore(home);
	if (access === 'read' && isNew) {
		throw new FirewallError(
			'not_found',
			`There is no store in ${home} yet. Run a firewall node first, or name its folder with --home.`,
		);
	}
	const { Firewall } = await import('../firewall/firewall');
	const firewall = await Firewall.open({ home, ...options });
	if (access === 'write')
		remark(
			`Store: ${firewall.core.store.location}${isNew ? ' (new: if you meant one that exists, name its folder with --home)' : ''}`,
		);
	if (configuredServer(home).url)
		remark(
			'A server is configured, but this command works on the local store. For the server, use its dashboard or run the command there.',
		);
	try {
		return await use(firewall);
	} finally {
		await firewall.close();
	}
}
