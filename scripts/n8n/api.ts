export const OWNER = {
	email: 'owner@example.com',
	firstName: 'Demo',
	lastName: 'Owner',
	password: 'Local-demo-1',
};

/** The REST interface that n8n's own editor uses. */
export class N8nApi {
	private cookie = '';

	constructor(readonly url: string) {}

	// eslint-disable-next-line @typescript-eslint/no-explicit-any -- n8n publishes no types for these
	async rest<Data = any>(method: string, path: string, body?: unknown): Promise<Data> {
		const response = await fetch(`${this.url}/rest${path}`, {
			method,
			headers: { 'content-type': 'application/json', cookie: this.cookie, connection: 'close' },
			body: JSON.stringify(body),
		});
		const text = await response.text();
		if (!response.ok)
			throw new Error(`n8n answered ${method} ${path} with ${response.status}: ${text}`);
		this.cookie = response.headers.get('set-cookie')?.split(';')[0] ?? this.cookie;
		return JSON.parse(text).data;
	}

	async createOwner(): Promise<void> {
		await this.rest('POST', '/owner/setup', OWNER);
	}

	async signIn(): Promise<void> {
		await this.rest('POST', '/login', {
			emailOrLdapLoginId: OWNER.email,
			password: OWNER.password,
		});
	}
}
