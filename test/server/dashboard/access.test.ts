import { Hono } from 'hono';
import { createDashboard } from '../../../src/server/dashboard';
import { judgeOne, newFirewall, temporaryFolder } from '../../support/firewall';
import { atTime, call } from './sample-workspace';
import { REFUND_POLICY, signedIn, Visitor } from './support';

const routesOf = (app, method) =>
	[
		...new Set(app.routes.filter((route) => route.method === method).map(({ path }) => path)),
	].filter((path) => !/sign-in|assets/.test(path));

const isSignedIn = async (visitor) => (await visitor.request('/keys')).status === 200;

test('every page and every action asks for a sign-in', async () => {
	const { app } = await signedIn();
	for (const method of ['GET', 'POST']) {
		expect(routesOf(app, method).length).toBeGreaterThan(8);
		for (const path of routesOf(app, method)) {
			const { headers } = await app.request(path, { method });
			expect([path, headers.get('location')]).toEqual([
				path,
				expect.stringMatching(/^\.\/sign-in/),
			]);
		}
	}
});

test('every action refuses a form without its token, or from another site', async () => {
	const { app, visitor, key } = await signedIn();
	const other = await new Visitor(app).signIn(key.key);
	for (const path of routesOf(app, 'POST')) {
		const replies = [
			await visitor.post(path, { token: '' }),
			await visitor.post(path, { token: other.token }),
			await visitor.post(path, {}, { 'sec-fetch-site': 'same-site' }),
		];
		expect([path, ...replies.map(({ status }) => status)]).toEqual([path, 403, 403, 403]);
	}
});

test('every page has a strict policy, and needs nothing inline or from outside', async () => {
	const { app, visitor, firewall } = await signedIn();
	const { reviewId } = await judgeOne(firewall, call('refund', { amount: 900 }));
	for (const path of [...routesOf(app, 'GET'), '/sign-in']) {
		const reply = await visitor.request(`${path}?id=${reviewId}&name=chat-1&number=3`);
		expect([path, reply.status]).toEqual([path, 200]);
		expect(reply.headers.get('content-security-policy')).toMatch(/^default-src 'none'(?!.*unsafe)/);
		expect(reply.headers.get('cache-control')).toBe('no-store');
		expect(await reply.text()).not.toMatch(
			/<style| style=| on\w+=|<script(?! src)|(src|href)="(?!\.\/|#|")/,
		);
	}
});

test('odd parameters never fail a page', async () => {
	const { app, visitor } = await signedIn();
	const names = 'id name number before from show period version agent session rule task next';
	for (const value of ['', '0', '-1', '1e99', '999999999999999', '%00', '%ff', 'constructor'])
		for (const path of routesOf(app, 'GET')) {
			const address = `${path}?${names.replaceAll(' ', `=${value}&`)}=${value}`;
			expect([address, (await visitor.request(address)).status < 500]).toEqual([address, true]);
		}
});

test('only a live workspace key signs in, stray spaces or not', async () => {
	const { app, firewall, key } = await signedIn();
	const visitor = new Visitor(app);
	const agent = await firewall.keys.create('agent', 'bot', 'test');
	expect(await visitor.submit('/sign-in', { key: agent.key })).toContain('has the agent role');
	const refusal = await (await visitor.post('/sign-in', { key: `${key.key}x` })).text();
	expect(refusal).toContain('unknown or revoked');
	expect(refusal).not.toContain(key.key);
	expect(await isSignedIn(visitor)).toBe(false);
	await visitor.signIn(` ${key.key}\n`, { timeZone: 'Nowhere/Land' });
	expect(await visitor.read('/trail')).toContain('Times are in UTC');
	await visitor.post('/sign-out');
	expect(await isSignedIn(visitor)).toBe(false);
});

test("wrong keys are limited, without shutting out a proxy's other clients", async () => {
	const { app, key } = await signedIn();
	const attempt = (key, client) =>
		new Visitor(app).post('/sign-in', { key }, { 'x-forwarded-for': client });
	for (let count = 0; count < 10; count++) expect((await attempt('ws_x', 'a')).status).toBe(401);
	const limited = await attempt(key.key, 'a');
	expect([limited.status, limited.headers.get('retry-after')]).toEqual([429, '60']);
	expect((await attempt(key.key, 'b')).status).toBe(303);
	for (let count = 0; count < 90; count++) await attempt('ws_x', `client ${count}`);
	expect((await attempt('ws_x', 'yet another')).status).toBe(429);
});

test('a session holds on another replica, until its key is revoked or 12 hours pass', async () => {
	const home = temporaryFolder();
	const { visitor, firewall, key } = await signedIn(REFUND_POLICY, home);
	visitor.app = createDashboard(await newFirewall(undefined, home), jest.fn());
	expect(await visitor.submit('/pause')).toContain('paused for 24 hours');
	expect(await atTime(Date.now() + 12.01 * 3_600_000, () => isSignedIn(visitor))).toBe(false);
	expect(await isSignedIn(visitor)).toBe(true);
	await firewall.keys.revoke(key.id, 'test');
	expect(await isSignedIn(visitor)).toBe(false);
});

test('the cookie is Secure behind HTTPS only, and does not hold the key', async () => {
	const { app, key } = await signedIn();
	const cookieFrom = async (origin) =>
		(await new Visitor(app).post('/sign-in', { key: key.key }, { origin })).headers.get(
			'set-cookie',
		);
	expect(await cookieFrom('https://firewall.example')).toMatch(/; HttpOnly; Secure; SameSite=Lax$/);
	expect(await cookieFrom('http://firewall:8000')).toMatch(/; HttpOnly; SameSite=Lax$/);
	expect(await cookieFrom('http://firewall:8000')).not.toContain(key.key);
});

test.each(['https://example.com/', '//example.com', './/example.com', './../x', './a\r\nb: c'])(
	'signing in does not lead on to %j',
	async (next) => {
		const { app, key } = await signedIn();
		const { headers } = await new Visitor(app).post('/sign-in', { key: key.key, next });
		expect(headers.get('location')).toBe('./');
	},
);

test('an oversized form is refused', async () => {
	const { visitor } = await signedIn();
	expect((await visitor.post('/policy', { text: 'x'.repeat(5_000_000) })).status).toBe(413);
});

test('beside the API, it leaves other paths alone and drops a final slash from its own', async () => {
	const { app } = await signedIn();
	const server = new Hono({ strict: false }).route('/', app).get('/health', (c) => c.text('ok'));
	expect(await (await server.request('/health')).text()).toBe('ok');
	expect((await server.request('/v1/unknown')).status).toBe(404);
	expect((await server.request('/trail/?show=block')).headers.get('location')).toBe(
		'../trail?show=block',
	);
});
