import {
	Agent,
	request,
	type IncomingMessage,
	type RequestOptions,
	type ServerResponse,
} from 'node:http';
import { Agent as SecureAgent } from 'node:https';
import { urlToHttpOptions } from 'node:url';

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

export type UpstreamReply = IncomingMessage & { statusCode: number };

// Shorter than servers keep an idle connection, so that none closes one as a request sets out.
const IDLE_MS = 4_000;
const CONNECT_MS = 10_000;

export class Upstream {
	readonly base: URL;
	private readonly agent: Agent;
	private readonly address: RequestOptions;
	private signer?: Promise<Signer>;

	constructor(
		readonly name: string,
		private readonly config: UpstreamConfig,
		private readonly options: { home: string; env: Environment },
	) {
		this.base = new URL(config.base_url);
		const { protocol, hostname, port } = urlToHttpOptions(this.base);
		const pooling = { keepAlive: true, timeout: IDLE_MS };
		this.agent = protocol === 'https:' ? new SecureAgent(pooling) : new Agent(pooling);
		this.address = { protocol, hostname, port, agent: this.agent };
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
		if (url.search && url.searchParams.has('key')) url.searchParams.delete('key');

		if (this.config.aws_region || this.config.service_account_file) {
			this.signer ??= this.loadSigner();
			return (await this.signer)(outgoing);
		}
		const key = this.providerKey();
		if (key) headers[keyHeader ?? 'authorization'] = keyHeader ? key : `Bearer ${key}`;
	}

	/** A model may think for long. The client decides how long to wait, and cancels by leaving. */
	send({ url, method, headers, body }: Outgoing, client: ServerResponse): Promise<UpstreamReply> {
		if (client.destroyed) throw new ProxyError(499, 'The client has left.');
		// Node.js gives the body of a GET or DELETE no length by itself.
		if (body) headers['content-length'] = String(body.length);
		const call = request({ ...this.address, path: url.pathname + url.search, method, headers });
		const { promise, resolve, reject } = Promise.withResolvers<UpstreamReply>();
		const fail = ({ code }: { code?: string }): void => {
			const cause = `The upstream "${this.name}" at ${this.base.host} gave no answer (${code}).`;
			reject(new ProxyError(502, `${cause} Try again, or check its base_url in proxy.json.`));
		};
		if (!call.reusedSocket) {
			const giveUp = setTimeout(() => {
				if (call.socket?.connecting)
					call.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' }));
			}, CONNECT_MS);
			call.on('close', () => clearTimeout(giveUp));
		}
		// This does nothing once the reply is whole.
		client.on('close', () => call.destroy());
		call.on('response', (reply) => resolve(reply as UpstreamReply)).on('error', fail);
		call.end(body);
		return promise;
	}

	close(): void {
		this.agent.destroy();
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

	close(): void {
		for (const upstream of this.byName.values()) upstream.close();
	}

	/** A default of the operator's own takes all that has no entry, so nothing goes to a cloud unasked. */
	private defaultFor(provider: Provider): string {
		const { default_upstream: chosen, upstreams } = this.config;
		if (!chosen) return provider.upstream;
		if (provider === PROVIDERS.openai) return chosen;
		return chosen in upstreams && !(provider.upstream in upstreams) ? chosen : provider.upstream;
	}
}
