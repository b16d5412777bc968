import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { field, link, ownLink, query, type DashboardEnv, type Visit } from '../context';
import { countAhead } from '../counts';
import { endSession, startSession } from '../session';
import { renderAlone } from '../view/layout';
import { Banner } from '../view/parts';
import { knownTimeZone } from '../view/time';

const WINDOW_SECONDS = 60;
const FAILURES_PER_CLIENT = 10;
const FAILURES_PER_ADDRESS = 100;

export function signInPages(): Hono<DashboardEnv> {
	const failures = new LRUCache<string, number>({
		max: 10_000,
		ttl: WINDOW_SECONDS * 1000,
		noUpdateTTL: true,
	});

	return new Hono<DashboardEnv>()
		.get('/sign-in', (c) =>
			signInPage(
				c,
				query(c, 'next'),
				query(c, 'unsent') && 'You were signed out, so nothing was changed. Sign in and repeat it.',
			),
		)
		.post('/sign-in', async (c) => {
			const next = field(c, 'next');
			const key = await c.var.firewall.keys.authenticate(field(c, 'key'));
			const limits = limitsOf(c);
			if (limits.some(([sender, limit]) => (failures.get(sender) ?? 0) >= limit)) {
				c.status(429);
				c.header('Retry-After', String(WINDOW_SECONDS));
				return signInPage(c, next, 'Too many wrong keys. Wait a minute and try again.');
			}
			if (key?.role === 'workspace') {
				startSession(c, key.id, knownTimeZone(field(c, 'timeZone')));
				countAhead(c.var.firewall);
				return c.redirect(ownLink(next), 303);
			}
			for (const [sender] of limits) failures.set(sender, (failures.get(sender) ?? 0) + 1);
			c.status(401);
			return signInPage(
				c,
				next,
				key
					? `That key has the ${key.role} role. Sign in with a workspace key, which begins with ws_.`
					: 'That key is unknown or revoked. Check that you copied all of it.',
			);
		});
}

export const signOut = new Hono<DashboardEnv>().post('/sign-out', (c) => {
	endSession(c);
	return c.redirect(link('sign-in'), 303);
});

/**
 * Behind a proxy everyone shares one address, so the client that it names has a count of its own.
 * Anyone can write that header, so the address keeps a count too.
 */
function limitsOf(c: Visit): [sender: string, limit: number][] {
	const address = (c.env as HttpBindings | undefined)?.incoming?.socket.remoteAddress ?? '';
	const client = c.req.header('x-forwarded-for')?.split(',').at(-1)?.slice(-64);
	return [
		[`${address} for ${client}`, FAILURES_PER_CLIENT],
		[address, FAILURES_PER_ADDRESS],
	];
}

function signInPage(c: Visit, next: string, problem?: string): Response | Promise<Response> {
	return renderAlone(
		c,
		'Sign in',
		<>
			{problem && <Banner tone="bad">{problem}</Banner>}
			<form method="post" action={link('sign-in')} class="stack">
				<input type="hidden" name="next" value={ownLink(next)} />
				<input type="hidden" name="timeZone" />
				<label>
					Workspace key
					<input
						type="password"
						name="key"
						placeholder="ws_…"
						autocomplete="current-password"
						required
						autofocus
					/>
				</label>
				<button class="primary">Sign in</button>
			</form>
			<p class="quiet small">
				The server printed a key when it first started. To make another, run this on its host:
			</p>
			<pre class="small">a2a-firewall keys create --role workspace --name YOU</pre>
		</>,
	);
}
