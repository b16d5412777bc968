import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { FirewallError } from '../common/errors';
import type { Firewall } from '../firewall/firewall';
import { createApp, type AppOptions } from './app';

// Longer than load balancers keep an idle connection, so that they are the ones to close it.
const KEEP_ALIVE_MS = 75_000;
const REQUEST_TIMEOUT_MS = 120_000;
const SHUTDOWN_GRACE_MS = 8000;

export interface ServerOptions extends AppOptions {
	host: string;
	port: number;
}

export interface RunningServer {
	url: string;
	/** Answers the requests in hand first. The firewall stays open. */
	close(): Promise<void>;
}

export async function startServer(
	firewall: Firewall,
	{ host, port, ...options }: ServerOptions,
): Promise<RunningServer> {
	const server = createServer(
		{ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_TIMEOUT_MS },
		getRequestListener(createApp(firewall, options).fetch),
	);
	try {
		await once(server.listen(port, host), 'listening');
	} catch (error) {
		const { code } = error as NodeJS.ErrnoException;
		throw new FirewallError(
			'configuration',
			code === 'EADDRINUSE'
				? `Port ${port} is in use. End the program that has it, or choose another with --port.`
				: `Cannot listen on ${host}, port ${port} (${code}). Check --host and --port.`,
		);
	}
	return {
		url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
		async close() {
			const sweep = setInterval(() => server.closeIdleConnections(), 20);
			const giveUp = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
			await once(server.close(), 'close');
			clearInterval(sweep);
			clearTimeout(giveUp);
		},
	};
}
