import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context } from 'hono';
import { FirewallError, toFirewallError } from '../common/errors';
import type { Firewall } from '../firewall/firewall';
import { Identities } from '../firewall/identities';
import type { KeyInfo } from '../firewall/keys';
import { bearerKeyOf, checkAccess } from './access';
import { newBodyBudget, parseBody, readText } from './body';
import { createDashboard } from './dashboard';
import { errorResponse, jsonResponse } from './errors';
import { Metrics } from './metrics';
import { openApiDocument } from './openapi';
import { publicRoutes } from './public';
import { RateLimit } from './rate-limit';
import type { Route, Services } from './route';
import { batchRoute } from './routes/batch';
import { healthRoutes } from './routes/health';
import { reviewRoutes } from './routes/reviews';

const ROUTES = [...healthRoutes, batchRoute, ...reviewRoutes, ...publicRoutes];
const SERVER_FAULTS = new Set(['store', 'internal', 'configuration']);

type Env = { Bindings: HttpBindings };

export interface AppOptions {
	/** Requests a minute, for each key, and for each address that has none. */
	rateLimit: number;
	/** Told of failures that are the server's own. */
	onFault(error: FirewallError): void;
}

export function createApp(firewall: Firewall, { rateLimit, onFault }: AppOptions): Hono<Env> {
	const metrics = new Metrics(firewall);
	const limit = new RateLimit(rateLimit);
	const budget = newBodyBudget();
	const services: Services = {
		firewall,
		identities: new Identities(firewall.core),
		async judge(events, caller) {
			const verdicts = await firewall.judge(events, caller);
			metrics.countVerdicts(verdicts);
			return verdicts;
		},
	};

	/** Counts the request, and gives its key if it has a live one. */
	async function admit({ headers, socket }: IncomingMessage): Promise<KeyInfo | undefined> {
		const given = bearerKeyOf(headers);
		const key = given ? await firewall.keys.authenticate(given) : undefined;
		limit.count(key?.id ?? socket.remoteAddress ?? '');
		if (key || !given) return key;
		// Another process may have made the key a moment ago.
		firewall.core.settings.forget();
		return firewall.keys.authenticate(given);
	}

	async function answer(route: Route, context: Context<Env>): Promise<unknown> {
		const { incoming } = context.env;
		const { headers } = incoming;
		// A probe that is turned away would get a healthy server restarted.
		const key = healthRoutes.includes(route) ? undefined : await admit(incoming);
		checkAccess(firewall, headers, key, route.access);

		using share = budget.share();
		const text = route.body ? await readText(incoming, share) : '';
		return await route.handle(
			{
				body: route.body && parseBody(text, route.body),
				text,
				headers,
				param: (name) => context.req.param(name) ?? '',
				key: key!,
				caller: { agent: key?.role === 'agent' ? key.name : undefined },
			},
			services,
		);
	}

	function logIfFault(error: FirewallError): void {
		if (SERVER_FAULTS.has(error.code)) onFault(error);
	}

	function refuse(cause: unknown): Response {
		const error = toFirewallError(cause);
		logIfFault(error);
		return errorResponse(error);
	}

	const app = new Hono<Env>({ strict: false });
	for (const route of ROUTES) {
		app.on(route.body ? 'POST' : 'GET', route.path, async (context) => {
			const startedAt = performance.now();
			const response = await answer(route, context).then(jsonResponse).catch(refuse);
			metrics.countRequest(route.path, response.status, startedAt);
			return response;
		});
	}
	let document: object | undefined;
	app.get('/openapi.json', () => jsonResponse((document ??= openApiDocument(ROUTES))));
	app.get('/metrics', () => metrics.page());
	app.route('/', createDashboard(firewall, logIfFault));
	app.notFound(() =>
		errorResponse(
			new FirewallError('not_found', 'No route has this method and path. See /openapi.json.'),
		),
	);
	app.onError(refuse);
	return app;
}
