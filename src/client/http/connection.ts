import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { FirewallError } from '../../common/errors';
import { parseJson } from '../../common/json';
import type { OpenOptions } from '../open';
import type { Transport, TransportReply } from '../transport';
import { failureOfError, failureOfReply, timedOut, type HttpFailure } from './failures';
import { Signer } from './signing';

const TIMEOUT_MS = 10_000;
const EXTRA_MS_PER_MB = 2000;
const RETRY_PAUSES_MS = [100, 600];
const MAX_RETRY_AFTER_MS = 5000;
const LONG_REPLY = 500_000;

export interface Request<Reply> {
	path: string;
	/** JSON text. Without it, the request is a GET. */
	body?: string | Buffer;
	headers?: Record<string, string>;
	reply: z.ZodType<Reply>;
	/** A second copy would not do the same, so it is sent again only if it was turned away. */
	once?: boolean;
	/** Time for work that the size of the body does not show. */
	extraMs?: number;
}

/** Requests to one server: keys, time-outs, retries and the check of each reply. */
export class Connection {
	readonly url: string;
	/** For messages. */
	readonly origin: string;
	readonly signer?: Signer;
	private readonly headers: Record<string, string>;
	private transport?: Transport;

	constructor(private readonly options: OpenOptions) {
		const url = checkedUrl(options.url!.trim());
		this.origin = url.origin;
		this.url = url.origin + url.pathname.replace(/(\/v1)?\/*$/, '');
		this.signer = options.signingKey?.trim() ? new Signer(options.signingKey) : undefined;
		this.headers = headersOf(options);
		this.transport = options.transport;
	}

	async send<Reply>(request: Request<Reply>): Promise<Reply> {
		for (let attempt = 0; ; attempt++) {
			const outcome = await this.attempt(request);
			if (!(outcome instanceof FirewallError)) return this.read(outcome, request.reply);
			const { status, timedOut, retryAfterMs = 0 } = outcome.facts;
			const mayPass =
				status === 429 || (outcome.code === 'unavailable' && !timedOut && !request.once);
			if (!mayPass || attempt === RETRY_PAUSES_MS.length || retryAfterMs > MAX_RETRY_AFTER_MS)
				throw outcome;
			await sleep(Math.max(retryAfterMs, RETRY_PAUSES_MS[attempt] * (0.75 + Math.random() / 2)));
		}
	}

	unknownReply(): FirewallError {
		return new FirewallError(
			'configuration',
			`The reply from ${this.origin} is not one that a firewall gives. Check the Firewall URL, and that server and nodes are of the same release.`,
		);
	}

	private async read<Reply>({ body }: TransportReply, schema: z.ZodType<Reply>): Promise<Reply> {
		// Decoding, parsing and what follows each take a while, and n8n's event loop waits for them.
		const pause = (): Promise<void> | void => (body.length > LONG_REPLY ? nextTurn() : undefined);
		await pause();
		const value = parseJson(body);
		await pause();
		const { success, data } = schema.safeParse(value);
		if (!success) throw this.unknownReply();
		return data;
	}

	private async attempt({
		path,
		body: json,
		headers,
		extraMs = 0,
	}: Request<unknown>): Promise<TransportReply | HttpFailure> {
		const body = typeof json === 'string' ? Buffer.from(json) : json;
		this.transport ??= (await import('./axios-transport')).axiosTransport(
			this.options.allowUnauthorizedCerts === true,
		);
		const timeoutMs =
			(this.options.timeoutMs ?? TIMEOUT_MS) +
			extraMs +
			Math.floor((body?.length ?? 0) / 1e6) * EXTRA_MS_PER_MB;
		let timer: NodeJS.Timeout | undefined;
		// A transport's own time-out may count silence only, and a server can drip.
		const deadline = new Promise<HttpFailure>((resolve) => {
			timer = setTimeout(() => resolve(timedOut(this.origin, timeoutMs)), timeoutMs);
		});
		try {
			const reply = await Promise.race([
				deadline,
				this.transport({
					method: body === undefined ? 'GET' : 'POST',
					url: this.url + path,
					headers: {
						...this.headers,
						...headers,
						...(body && {
							'content-type': 'application/json',
							...this.signer?.headersFor(path, body),
						}),
					},
					body,
					timeoutMs,
				}),
			]);
			return reply instanceof FirewallError || reply.status === 200
				? reply
				: failureOfReply(reply, this.origin);
		} catch (error) {
			return failureOfError(error, this.origin, timeoutMs);
		} finally {
			clearTimeout(timer);
		}
	}
}

function checkedUrl(text: string): URL {
	const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
	if (url && !url.username && !url.password) return url;
	throw new FirewallError(
		'configuration',
		'The Firewall URL must begin with http:// or https:// and hold no password, as in http://firewall:8000.',
	);
}

function headersOf({ apiKey = '', workspaceId = '' }: OpenOptions): Record<string, string> {
	const key = apiKey.trim().replace(/^Bearer\s+/i, '');
	const workspace = workspaceId.trim();
	if (!key) {
		throw new FirewallError(
			'configuration',
			'A Firewall URL is set, but no API key. Make one on the server with "a2a-firewall keys create".',
		);
	}
	if (/[^!-~]/.test(key + workspace)) {
		throw new FirewallError(
			'configuration',
			'The API key or the Workspace ID holds a space or an unusual character. Paste it again.',
		);
	}
	return { authorization: `Bearer ${key}`, ...(workspace && { 'x-workspace-id': workspace }) };
}
