import { hash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

import type { Firewall } from '../firewall/firewall';
import type { ProxyConfig } from './config';
import { ProxyError } from './proxy-error';

export const KEY_HEADERS = ['x-api-key', 'x-goog-api-key', 'api-key', 'authorization'];

const SIGV4_KEY_ID = /^AWS4-\S+\s+Credential=([^/]+)/;

export interface Caller {
	/** Names the key without giving it away. It is the scope of the caller's tokens. */
	scope: string;
	/** Set for a virtual key. Without one, the client's own credential is relayed. */
	subject?: string;
	upstream?: string;
}

/** Every credential of a request: an SDK may send a placeholder beside the one that counts. */
function credentialsOf(headers: IncomingHttpHeaders, url: URL): string[] {
	const values = KEY_HEADERS.map((name) => headers[name]);
	if (url.search) values.push(url.searchParams.get('key') ?? undefined);
	return values
		.filter((value) => typeof value === 'string')
		.map((value) => SIGV4_KEY_ID.exec(value)?.[1] ?? value.replace(/^bearer\s+/i, '').trim());
}

const scopeOf = (key: string): string => `proxy:${hash('sha256', key, 'base64url')}`;

export class Callers {
	/** By their hash, so that the time of a look-up says nothing about a key. */
	private readonly configured: Map<string, Caller>;
	private hasKeys: boolean;
	private checkedRevision?: number;

	constructor(
		config: ProxyConfig,
		private readonly firewall: Firewall,
	) {
		const callers = Object.entries(config.keys).map(([key, entry]) => ({
			...entry,
			scope: scopeOf(key),
		}));
		this.configured = new Map(callers.map((caller) => [caller.scope, caller]));
		this.hasKeys = callers.length > 0;
	}

	/** A revoked key counts, so that revoking the last one does not open the proxy to everyone. */
	async usesVirtualKeys(): Promise<boolean> {
		if (this.hasKeys) return true;
		const { revision } = await this.firewall.core.settings.current();
		if (revision === this.checkedRevision) return false;
		const keys = await this.firewall.keys.list();
		this.checkedRevision = revision;
		return (this.hasKeys ||= keys.some(({ role }) => role === 'proxy'));
	}

	async identify(headers: IncomingHttpHeaders, url: URL): Promise<Caller> {
		const credentials = credentialsOf(headers, url);
		for (const credential of credentials) {
			const scope = scopeOf(credential);
			const configured = this.configured.get(scope);
			if (configured) return configured;
			const stored = await this.firewall.keys.authenticate(credential);
			if (stored?.role === 'proxy') return { scope, subject: stored.name };
			if (stored) throw unknownKey(`A ${stored.role} key cannot call models.`);
		}
		if (await this.usesVirtualKeys()) throw unknownKey('The key is missing, unknown or revoked.');
		if (SIGV4_KEY_ID.test(headers.authorization ?? '')) {
			throw unknownKey(
				'An AWS signature cannot be relayed. The access key id must be a proxy key.',
			);
		}
		return { scope: scopeOf(credentials.join()) };
	}
}

function unknownKey(cause: string): ProxyError {
	const remedy = 'Make one with "a2a-firewall keys create --role proxy --name NAME".';
	return new ProxyError(401, `${cause} ${remedy}`);
}
