import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';

import type { BodyBudget, Share } from '../common/body-budget';
import { isJsonObject, parseJson, type JsonObject } from '../common/json';
import { readBody } from '../common/read-body';
import type { MaskLevel } from '../policy/event';
import { isAgentCard, relayAgentCard } from './agent-card';
import type { Caller, Callers } from './callers';
import { a2a, isA2aRequest } from './formats/a2a';
import { PROVIDERS } from './providers';
import { ProxyError } from './proxy-error';
import { relayScreened, relayUntouched, type Screening } from './relay-reply';
import type { RequestScreener } from './request-screener';
import { plainPath, readsStoredOutput, routeOf, type Route } from './routes';
import type { Outgoing, Upstream, UpstreamReply, Upstreams } from './upstreams';
import { decompressed, isCompressed, relayedHeaders, REQUEST_BODY } from './wire/http';
import { rewriteJson } from './wire/json';

/** What all exchanges of one proxy share. */
export interface Services {
	screener: RequestScreener;
	callers: Callers;
	upstreams: Upstreams;
	budget: BodyBudget;
	settings(): Promise<{ observe: boolean; mask: MaskLevel }>;
}

const SESSION_HEADER = 'x-a2a-firewall-session';
const UPSTREAM_HEADER = 'x-a2a-firewall-upstream';

/** One request, and its reply. */
export class Exchange {
	private readonly url: URL;
	private readonly path: string;
	private route: Route;
	/** Kept for an A2A error, which must name the request that it answers. */
	private rpcId?: JsonObject;

	constructor(
		private readonly services: Services,
		private readonly request: IncomingMessage,
		private readonly response: ServerResponse,
	) {
		this.url = new URL(`http://proxy/${(request.url ?? '').replace(/^\/+/, '')}`);
		this.path = plainPath(this.url);
		this.route = routeOf(this.path, request.headers, this.url);
	}

	async run(): Promise<void> {
		try {
			const { observe, mask } = await this.services.settings();
			const { reply, upstream, screening } = await this.forward(observe, mask);
			const status = reply.statusCode;
			if (screening && status < 300) return await relayScreened(reply, this.response, screening);
			if (status >= 300 && status < 400 && reply.headers.location && !observe) {
				// The client would follow it with the request as it wrote it.
				throw new ProxyError(502, 'The upstream redirects. Put its final address in proxy.json.');
			}
			if (status === 200 && isAgentCard(this.path) && !observe) {
				return await relayAgentCard(reply, this.response, upstream.base);
			}
			await relayUntouched(reply, this.response);
		} catch (error) {
			this.refuse(ProxyError.from(error));
		}
	}

	/** A step of its own, so that the request's text is not kept while the reply streams. */
	private async forward(
		observe: boolean,
		mask: MaskLevel,
	): Promise<{ reply: UpstreamReply; upstream: Upstream; screening?: Screening }> {
		const { request, services } = this;
		const caller = await services.callers.identify(request.headers, this.url);
		if (/\/\.\.(\/|$)/.test(this.path)) throw new ProxyError(400, 'The path must not hold "..".');
		using share = services.budget.share();
		const bytes = await readBody(request, REQUEST_BODY, share);
		const text = await this.textOf(bytes, share).catch((error: unknown) => {
			if (observe && ProxyError.from(error).status !== 503) return '';
			throw error;
		});
		const body = text ? parseJson(text) : undefined;
		if (isJsonObject(body) && !this.route.format && isA2aRequest(body)) {
			this.route = { provider: PROVIDERS.a2a, format: a2a };
			this.rpcId = { id: typeof body.id === 'object' ? null : body.id };
		}

		const { format, provider } = this.route;
		const upstream = services.upstreams.choose(
			caller,
			provider,
			this.header(UPSTREAM_HEADER)?.toLowerCase(),
		);
		const outgoing: Outgoing = {
			method: request.method ?? 'GET',
			url: upstream.urlOf(this.url),
			headers: relayedHeaders(request.headers),
			body: bytes.length ? bytes : undefined,
		};
		let screening: Screening | undefined;
		if (format && isJsonObject(body) && request.method === 'POST') {
			const screened = await services.screener.screen({
				...this.route,
				format,
				body,
				caller,
				sessionName: this.header(SESSION_HEADER),
				mask: observe ? undefined : mask,
				hasLeft: () => this.response.destroyed,
			});
			screening = screened.screening;
			outgoing.headers['accept-encoding'] = 'identity';
			if (screened.changed) {
				outgoing.body = Buffer.from(rewriteJson(body, text));
				delete outgoing.headers['content-encoding'];
			}
		} else if (!observe) {
			this.refuseUnscreened(bytes.length > 0, caller);
		}

		if (caller.subject) await upstream.authorize(outgoing, provider);
		const reply = await upstream.send(outgoing, this.response);
		return { reply, upstream, screening };
	}

	private async textOf(bytes: Buffer, share: Share): Promise<string> {
		const { headers } = this.request;
		const plain = isCompressed(headers)
			? await readBody(decompressed(Readable.from(bytes), headers), REQUEST_BODY, share)
			: bytes;
		return plain.toString().trimStart();
	}

	private refuseUnscreened(hasBody: boolean, { subject }: Caller): void {
		const { method = '', headers } = this.request;
		if (hasBody && this.route.format && method === 'POST') throw REQUEST_BODY.broken();
		if (headers.upgrade?.toLowerCase() === 'websocket') {
			throw new ProxyError(403, 'A WebSocket cannot be screened. Use HTTP.');
		}
		const reads = ['GET', 'HEAD', 'OPTIONS'].includes(method);
		if (hasBody || (subject && !reads) || (method === 'GET' && readsStoredOutput(this.path))) {
			throw new ProxyError(
				403,
				'This route is not screened, so it is refused. docs/proxy.md lists those that are.',
			);
		}
	}

	private header(name: string): string | undefined {
		return this.request.headers[name]?.toString().trim() || undefined;
	}

	private refuse(error: ProxyError): void {
		if (this.response.headersSent) return void this.response.destroy();
		// A client that is still sending reads no answer until it has finished.
		this.request.resume();
		const { provider } = this.route;
		this.response.writeHead(error.status, {
			'content-type': 'application/json',
			...provider.errorHeaders?.(error),
		});
		this.response.end(JSON.stringify(provider.error(error, this.rpcId).data));
	}
}
