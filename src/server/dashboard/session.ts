import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createMiddleware } from 'hono/factory';
import { FirewallError } from '../../common/errors';
import { currentLink, field, link, type DashboardEnv, type Visit } from './context';
import { SealedCookie } from './cookies';

const SESSION_SECONDS = 12 * 3600;

interface Session {
	keyId: string;
	/** Every form repeats it, which a page of another site cannot do. */
	formToken: string;
	timeZone: string;
}

export interface Viewer extends Session {
	/** The key's name, under which changes are recorded. */
	name: string;
}

const sessionCookie = new SealedCookie<Session>('session', SESSION_SECONDS);

export function startSession(c: Visit, keyId: string, timeZone: string): void {
	sessionCookie.write(c, { keyId, timeZone, formToken: randomBytes(18).toString('base64url') });
}

export function endSession(c: Visit): void {
	sessionCookie.clear(c);
}

export const readForm = createMiddleware<DashboardEnv>(async (c, next) => {
	if (c.req.method === 'POST') {
		// Browsers send this over HTTPS and to localhost only; the form token covers the rest.
		if (/^(cross|same)-site$/.test(c.req.header('sec-fetch-site') ?? '')) throw foreignForm();
		c.set('form', new URLSearchParams(await c.req.text()));
	}
	await next();
});

export const requireSession = createMiddleware<DashboardEnv>(async (c, next) => {
	const session = sessionCookie.read(c);
	const key = session && (await c.var.firewall.keys.find(session.keyId));
	if (!session || !key) {
		const unsent = c.req.method === 'POST' ? 'yes' : undefined;
		return c.redirect(link('sign-in', { next: currentLink(c), unsent }), 303);
	}
	c.set('viewer', { ...session, name: key.name });
	if (c.req.method === 'POST' && !sameText(field(c, 'token'), session.formToken))
		throw foreignForm();
	return next();
});

function sameText(given: string, expected: string): boolean {
	const [a, b] = [Buffer.from(given), Buffer.from(expected)];
	return a.length === b.length && timingSafeEqual(a, b);
}

function foreignForm(): FirewallError {
	return new FirewallError(
		'forbidden',
		'This form came from another site or an earlier sign-in, so nothing was changed. Open the page again and repeat it.',
	);
}
