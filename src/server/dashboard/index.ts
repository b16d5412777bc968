import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { createMiddleware } from 'hono/factory';
import { FirewallError } from '../../common/errors';
import type { Firewall } from '../../firewall/firewall';
import { assets } from './assets';
import { ChainWatch } from './chain-watch';
import type { DashboardEnv, ErrorListener } from './context';
import { countAhead } from './counts';
import { agentPages } from './pages/agents';
import { errorPage } from './pages/error';
import { keyPages } from './pages/keys';
import { overviewPage } from './pages/overview';
import { policyPages } from './pages/policy';
import { reviewPages } from './pages/reviews';
import { sessionPages } from './pages/session';
import { signInPages, signOut } from './pages/sign-in';
import { trailPages } from './pages/trail';
import { readForm, requireSession } from './session';

// The largest policy, once a form has percent-encoded it.
const MAX_FORM_BYTES = 4 * 1024 * 1024;

const HEADERS = Object.entries({
	'Content-Security-Policy':
		"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	'Cache-Control': 'no-store',
	'Referrer-Policy': 'same-origin',
	'X-Content-Type-Options': 'nosniff',
});

const limitForms = bodyLimit({
	maxSize: MAX_FORM_BYTES,
	onError() {
		throw new FirewallError('too_large', 'A form may hold 4 MB. Go back and shorten the text.');
	},
});

/** `onError` hears of every failure that a page shows. */
export function createDashboard(firewall: Firewall, onError: ErrorListener): Hono {
	const chain = new ChainWatch(firewall.trail, onError);
	countAhead(firewall);
	const prepare = createMiddleware<DashboardEnv>(async (c, next) => {
		c.set('firewall', firewall);
		c.set('chain', chain);
		c.set('onError', onError);
		for (const [name, value] of HEADERS) c.header(name, value);
		// After a final slash, the page's relative links would lead nowhere.
		const { pathname, search } = new URL(c.req.url);
		return pathname === `${c.req.path}/` ? c.redirect(`..${c.req.path}${search}`, 308) : next();
	});

	const open = signInPages();
	const signedIn = [
		overviewPage,
		reviewPages,
		trailPages,
		sessionPages,
		agentPages,
		policyPages,
		keyPages,
		signOut,
	];
	const app = new Hono<DashboardEnv>().onError(errorPage);
	// Path by path, because the API shares the root.
	for (const path of pathsOf([open, ...signedIn])) app.use(path, prepare, limitForms, readForm);
	for (const path of pathsOf(signedIn)) app.use(path, requireSession);
	for (const pages of [open, ...signedIn]) app.route('/', pages);
	return new Hono().route('/', assets).route('/', app);
}

function pathsOf(apps: Hono<DashboardEnv>[]): Set<string> {
	return new Set(apps.flatMap(({ routes }) => routes.map(({ path }) => path)));
}
