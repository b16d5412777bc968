import { Pool, type Dispatcher } from 'undici';

import { KEY_HEADERS, type Caller } from './callers';
import { BUILT_IN_UPSTREAMS, type ProxyConfig, type UpstreamConfig } from './config';
import { PROVIDERS, type Provider } from './providers';
import { ProxyError } from './proxy-error';
import type { Headers } from './wire/http';

export type Environment = Record<string, string | undefined>;

export interface Outgoing {
	method: string;
	url: URL;
	headers: Headers;
	body?: Buffer;
}

export type Signer = (outgoing: Outgoing) => Promise<void>;

export type UpstreamReply = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers' | 'body'>;

export class Upstream {
	readonly base: URL;
	private readonly pool: Pool;
	private signer?: Promise<Signer>;

	constructor(
		readonly name: string,
		private readonly config: UpstreamConfig,
		private readonly options: { home: string; env: Environment },
	) {
		this.base = new URL(config.base_url);
		// A model may think for long. The client decides how long to wait, and cancels by leaving.
		this.pool = new Pool(this.base.origin, { headersTimeout: 0, bodyTimeout: 0 });
	}

	/** A base URL that ends in `/v1`, as providers' manuals give it, does not double the path's. */
	urlOf({ pathname, search }: URL): URL {
		const prefix = this.base.pathname.replace(/\/+$/, '');
		const version = /\/v\d\w*$/.exec(prefix)?.[0];
		const path =
			version && pathname.startsWith(`${version}/`) ? pathname.slice(version.length) : pathname;
		return new URL(
			this.base.origin + (prefix && path === '/' ? this.base.pathname : prefix + path) + search,
		);
	}

	/** Swaps a virtual key for the provider's own credential. */
	async authorize(outgoing: Outgoing, provider: Provider): Promise<void> {
		const { headers, url } = outgoing;
		const keyHeader = provider.keyHeader ?? (headers['api-key'] ? 'api-key' : undefined);
		for (const name of Object.keys(headers)) {
			if (KEY_HEADERS.includes(name) || name.startsWith('x-amz-')) delete headers[name];
		}
		if (url.searchParams.has('key')) url.searchParams.delete('key');

		if (this.config.aws_region || this.config.service_account_file) {
			this.signer ??= this.loadSigner();
			return (await this.signer)(outgoing);
		}
		const key = this.providerKey();
		if (key) headers[keyHeader ?? 'authorization'] = keyHeader ? key : `Bearer ${key}`;
	}

	async send(
		{ url, method, headers, body }: Outgoing,
		signal: AbortSignal,
	): Promise<UpstreamReply> {
		try {
			const path = url.pathname + url.search;
			const reply = await this.pool.request({ path, method, headers, body, signal });
			// A failure is for whoever reads the body, and must not end the process before they do.
			reply.body.on('error', () => {});
			return reply;
		} catch (error) {
			const { code } = error as NodeJS.ErrnoException;
			const cause = `The upstream "${this.name}" at ${this.base.host} gave no answer (${code}).`;
			throw new ProxyError(502, `${cause} Try again, or check its base_url in proxy.json.`);
		}
	}

	close(): Promise<void> {
		return this.pool.destroy();
	}

	/** An entry that overrides a built-in upstream uses that one's variable, unless it names another. */
	private providerKey(): string | undefined {
		const { api_key_env: named } = this.config;
		const variable = named === undefined ? BUILT_IN_UPSTREAMS[this.name]?.api_key_env : named;
		if (!variable) return undefined;
		const key = this.options.env[variable]?.trim();
		if (key) return key;
		throw new ProxyError(
			403,
			`The upstream "${this.name}" has no key. Set ${variable} in the proxy's environment. For an upstream that needs none, put "api_key_env": null in proxy.json.`,
		);
	}

	private async loadSigner(): Promise<Signer> {
		const { aws_region: region, service_account_file: file = '' } = this.config;
		const { home, env } = this.options;
		if (region) return (await import('./signers/aws')).awsSigner(region, env);
		return (await import('./signers/google')).googleSigner(home, file);
	}
}

export class Upstreams {
	private readonly byName: Map<string, Upstream>;

	constructor(
		private readonly config: ProxyConfig,
		options: { home: string; env: Environment },
	) {
		const entries = Object.entries({ ...BUILT_IN_UPSTREAMS, ...config.upstreams });
		this.byName = new Map(
			entries.map(([name, entry]) => [name, new Upstream(name, entry, options)]),
		);
	}

	choose(caller: Caller, provider: Provider, asked: string | undefined): Upstream {
		const name = caller.upstream ?? asked ?? this.defaultFor(provider);
		const upstream = this.byName.get(name);
		if (upstream) return upstream;
		const which = name === provider.upstream ? `"${name}"` : 'of that name';
		throw new ProxyError(
			400,
			`There is no upstream ${which}. Add it to "upstreams" in proxy.json.`,
		);
	}

	async close(): Promise<void> {
		for (const upstream of this.byName.values()) await upstream.close();
	}

	/** A default of the operator's own takes all that has no entry, so nothing goes to a cloud unasked. */
	private defaultFor(provider: Provider): string {
		const { default_upstream: chosen, upstreams } = this.config;
		if (!chosen) return provider.upstream;
		if (provider === PROVIDERS.openai) return chosen;
		return chosen in upstreams && !(provider.upstream in upstreams) ? chosen : provider.upstream;
	}
}
