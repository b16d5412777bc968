import { createDashboard } from '../../../src/server/dashboard';
import { newFirewall } from '../../support/firewall';

export const REFUND_POLICY = `# Money
rules:
  - id: large-refund
    when: tool == "refund" && args.amount > 500
    action: review
    reason: Refunds above 500 need approval
`;

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** What a person reads on the page. */
export const textOf = (html) =>
	html
		.replace(/<[^>]+>/g, ' ')
		.replace(/&(amp|lt|gt|quot|#39);/g, (_, name) => ENTITIES[name])
		.replace(/\s+/g, ' ');

/** Keeps cookies and the form token, as a browser would. */
export class Visitor {
	cookies = new Map();
	token = '';

	constructor(public app) {}

	async request(path, { headers = {}, ...init } = {}) {
		const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
		const response = await this.app.request(path.replace(/^\./, ''), {
			...init,
			headers: { cookie, ...headers },
		});
		for (const line of response.headers.getSetCookie()) {
			const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
			this.cookies.set(name, value);
		}
		return response;
	}

	post(path, fields = {}, headers = {}) {
		const body = new URLSearchParams({ token: this.token, back: './reviews', ...fields });
		return this.request(path, { method: 'POST', body, headers });
	}

	async html(path) {
		return (await this.request(path)).text();
	}

	async read(path) {
		return textOf(await this.html(path));
	}

	/** The text of the page that the form leads to. */
	async submit(path, fields = {}) {
		const response = await this.post(path, fields);
		const next = response.headers.get('location');
		return next ? this.read(next) : textOf(await response.text());
	}

	async signIn(key, fields = {}) {
		await this.post('/sign-in', { key, ...fields });
		this.token = /name="token" value="([^"]+)"/.exec(await this.html('/reviews'))[1];
		return this;
	}
}

export async function signedIn(policy = REFUND_POLICY, home = undefined) {
	const firewall = await newFirewall(policy, home);
	const key = await firewall.keys.create('workspace', 'night-shift', 'test');
	const app = createDashboard(firewall, jest.fn());
	return { firewall, key, app, visitor: await new Visitor(app).signIn(key.key) };
}
