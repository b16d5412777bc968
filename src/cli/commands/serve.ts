import { randomUUID } from 'node:crypto';
import { Option, type Command } from 'commander';
import type { Firewall } from '../../firewall/firewall';
import { homeOf, operator } from '../home';
import { wholeNumber } from '../numbers';
import { stopSignal } from '../service';
import { examples, print } from '../terminal';

// With the time that a request takes, a change reaches every replica well within 2 seconds.
const SETTINGS_MAX_AGE_MS = 500;

interface ServeOptions {
	host: string;
	port: number;
	rateLimit: number;
}

export function addServe(program: Command): void {
	program
		.command('serve')
		.description('run the firewall as a server, with its dashboard')
		.addOption(
			new Option('--host <address>', 'the address to listen on; 0.0.0.0 for all')
				.env('A2A_FIREWALL_HOST')
				.default('127.0.0.1'),
		)
		.addOption(
			new Option('--port <number>', 'the port to listen on')
				.env('A2A_FIREWALL_PORT')
				.argParser(wholeNumber(0, 65_535))
				.default(8000),
		)
		.addOption(
			new Option('--rate-limit <number>', 'requests a minute, for each key')
				.env('A2A_FIREWALL_RATE_LIMIT')
				.argParser(wholeNumber(1, 1e9))
				.default(600_000),
		)
		.addHelpText(
			'after',
			examples(
				'a2a-firewall serve',
				'A2A_FIREWALL_DATABASE_URL=postgres://... A2A_FIREWALL_SECRET=... a2a-firewall serve --host 0.0.0.0',
			),
		)
		.action(async (options: ServeOptions, command: Command) => {
			const { Firewall } = await import('../../firewall/firewall');
			const firewall = await Firewall.open({
				home: homeOf(command),
				settingsMaxAgeMs: SETTINGS_MAX_AGE_MS,
			});
			await serve(firewall, options).finally(() => firewall.close());
		});
}

async function serve(firewall: Firewall, options: ServeOptions): Promise<void> {
	const { startServer } = await import('../../server/server');
	const onFault = (await import('../../server/fault-log')).createFaultLog();
	const stopped = stopSignal();
	const server = await startServer(firewall, { ...options, onFault });
	try {
		firewall.startBackgroundWork(onFault);
		await print(`Store: ${firewall.core.store.location}\nWorkspace ID: ${firewall.core.id}`);
		await printFirstKey(firewall);
		await print(`Listening on ${server.url}`);
		await stopped;
	} finally {
		await server.close();
	}
}

async function printFirstKey({ keys, core }: Firewall): Promise<void> {
	if ((await keys.list()).some(({ role }) => role === 'workspace')) return;
	const { Identities } = await import('../../firewall/identities');
	if (!(await new Identities(core).useOnce('first key', randomUUID())))
		return print('Another replica prints the first workspace key. "keys create" makes more.');
	const { key } = await keys.create('workspace', 'admin', operator());
	await print(
		`\nWorkspace key: ${key}\nIt is shown this once. Sign in to the dashboard with it, or put it in the n8n credential.\nIts decisions are recorded as "admin"; give each reviewer a key of their own on the Keys page.\n`,
	);
}
