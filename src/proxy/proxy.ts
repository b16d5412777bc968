import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

import { localClient } from '../client/local';
import { FirewallError } from '../common/errors';
import type { Firewall } from '../firewall/firewall';
import { Callers } from './callers';
import type { ProxyConfig } from './config';
import { Exchange, type Services } from './exchange';
import { RequestScreener } from './request-screener';
import { Upstreams, type Environment } from './upstreams';
import { newBodyBudget } from './wire/http';

export type ProxyMode = 'enforce' | 'observe';

export interface ProxyOptions {
	firewall: Firewall;
	config: ProxyConfig;
	home: string;
	host: string;
	port: number;
	/** A policy in observe mode, or a pause, makes the proxy observe whatever this says. */
	mode?: ProxyMode;
	agentName?: string;
	/** Where the providers' keys are. */
	env: Environment;
}

export interface RunningProxy {
	url: string;
	mode: ProxyMode;
	usesVirtualKeys: boolean;
	/** Lets the replies that are under way finish, for this long. */
	close(graceMs?: number): Promise<void>;
}

// Longer than clients and load balancers keep an idle connection, so that they close it first.
const KEEP_ALIVE_MS = 65_000;
const BACKLOG = 2048;

export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
	const { firewall, config, host, port } = options;
	const services: Services = {
		screener: new RequestScreener(localClient(firewall), {
			agentName: options.agentName,
			reviewWaitMs: config.review_wait_seconds * 1000,
		}),
		callers: new Callers(config, firewall),
		upstreams: new Upstreams(config, options),
		budget: newBodyBudget(),
		async settings() {
			const { mode, pausedUntil, mask } = await firewall.policies.current();
			const observe = options.mode === 'observe' || mode === 'observe' || Boolean(pausedUntil);
			return { observe, mask: mask.proxy };
		},
	};
	const currentMode = async (): Promise<ProxyMode> =>
		(await services.settings()).observe ? 'observe' : 'enforce';

	const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
		const isHealthCheck = /^(GET|HEAD) \/health\/?(\?|$)/.test(`${request.method} ${request.url}`);
		if (isHealthCheck) void reportHealth(response, currentMode());
		else void new Exchange(services, request, response).run();
	});
	const state = {
		mode: await currentMode(),
		usesVirtualKeys: await services.callers.usesVirtualKeys(),
	};
	await once(server.listen(port, host, BACKLOG), 'listening').catch(
		({ code }: NodeJS.ErrnoException) => {
			const problem = `The proxy cannot listen on ${host}:${port} (${code}).`;
			throw new FirewallError('configuration', `${problem} Choose another --host or --port.`);
		},
	);

	return {
		...state,
		url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
		async close(graceMs = 0) {
			const cutOff = setTimeout(() => server.closeAllConnections(), graceMs);
			await once(server.close(), 'close');
			clearTimeout(cutOff);
			services.upstreams.close();
		},
	};
}

async function reportHealth(response: ServerResponse, reading: Promise<ProxyMode>): Promise<void> {
	const mode = await reading.catch(() => undefined);
	response.writeHead(mode ? 200 : 503, { 'content-type': 'application/json' });
	response.end(JSON.stringify({ status: mode ? 'ok' : 'unavailable', surface: 'llm-proxy', mode }));
}
