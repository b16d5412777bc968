import type { ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import { isJsonObject, parseJson, type Json } from '../common/json';
import { readBody } from '../common/read-body';
import type { ReplyFilter } from './formats/format';
import type { Provider } from './providers';
import { ProxyError } from './proxy-error';
import type { ReplyEditor } from './reply-editor';
import type { UpstreamReply } from './upstreams';
import { framingOf, serverSentEvents, type Frame, type Framing } from './wire/framing';
import { decompressed, relayedHeaders, REPLY_BODY } from './wire/http';
import { objectOf, rewriteJson, textAfterEdits } from './wire/json';

const KEEP_ALIVE_MS = 5_000;

export interface Screening {
	provider: Provider;
	filter: ReplyFilter;
	editor: ReplyEditor;
	/** The provider's own bytes go to the client. The filter only has the calls recorded. */
	observe: boolean;
	/** Called before the client gets more, as it may act on that at once. */
	beforeSending(): Promise<void>;
	afterSending(): void;
}

export async function relayUntouched(reply: UpstreamReply, client: ServerResponse): Promise<void> {
	const headers = relayedHeaders(reply.headers);
	if (reply.headers['content-length']) headers['content-length'] = reply.headers['content-length'];
	await pipeline(reply, client.writeHead(reply.statusCode, headers));
}

export async function relayScreened(
	reply: UpstreamReply,
	client: ServerResponse,
	screening: Screening,
): Promise<void> {
	const status = reply.statusCode;
	const headers = relayedHeaders(reply.headers);
	const source = decompressed(reply, reply.headers);
	delete headers['content-encoding'];

	const framing = await framingOf(String(headers['content-type']));
	if (framing) {
		client.writeHead(status, headers).flushHeaders();
		await relayStream(source, client, framing, screening);
	} else {
		const body = await screenWhole(await readBody(source, REPLY_BODY), screening);
		await screening.beforeSending();
		headers['content-length'] = String(body.length);
		client.writeHead(status, headers).end(body);
	}
	screening.afterSending();
}

async function screenWhole(bytes: Buffer, screening: Screening): Promise<Buffer> {
	const { filter, editor, observe } = screening;
	const text = bytes.toString();
	const body = parseJson(text);
	let edited = text;
	if (isJsonObject(body)) {
		const textNow = textAfterEdits(body, text);
		await filter.whole(body);
		edited = textNow();
	} else if (Array.isArray(body)) {
		// Without `alt=sse`, Gemini sends a stream's frames as one list.
		const frames: Frame[][] = [];
		for (const item of body) frames.push(await filter.push({ data: objectOf(item) }));
		const items: Json[] = [...frames, filter.end()].flat().map(({ data }) => data);
		edited = rewriteJson(items, text);
	} else if (!observe) {
		throw new ProxyError(
			502,
			"The upstream's reply is not JSON. Check its base_url in proxy.json.",
		);
	}
	// In observe mode, only the kill switch or a failure refuses.
	return edited === text || (observe && !editor.refused) ? bytes : Buffer.from(edited);
}

async function relayStream(
	source: Readable,
	client: ServerResponse,
	framing: Framing,
	screening: Screening,
): Promise<void> {
	const { provider, filter, editor, observe } = screening;
	const reader = framing.reader();
	let ready: Frame[] = [];
	let heldBytes = 0;
	let isQuiet = false;

	const beforeSending = (): Promise<void> =>
		screening.beforeSending().catch((error: unknown) => {
			ready = [];
			throw error;
		});
	const take = async (frames: Iterable<Frame>): Promise<void> => {
		try {
			for (const frame of frames) for (const out of await filter.push(frame)) ready.push(out);
		} catch (error) {
			if (!observe || !(error instanceof ProxyError)) throw error;
		}
		if (observe && editor.refused) {
			throw new ProxyError(403, 'The reply was stopped. "a2a-firewall trail show" says why.');
		}
		await beforeSending();
	};
	const takeReady = (): Frame[] => {
		const frames = ready;
		ready = [];
		heldBytes = 0;
		isQuiet = false;
		return observe ? [] : frames;
	};
	const keepAlive = setInterval(() => {
		const canPing = !observe && framing === serverSentEvents && !client.writableNeedDrain;
		if (isQuiet && canPing && provider.keepAlive) client.write(provider.keepAlive);
		isQuiet = true;
	}, KEEP_ALIVE_MS);

	try {
		for await (const chunk of source as AsyncIterable<Buffer>) {
			if ((heldBytes += chunk.length) > REPLY_BODY.maxBytes) throw REPLY_BODY.tooLarge();
			await take(reader.read(chunk));
			const output = ready.length ? framing.write(takeReady()) : '';
			if (observe || output) await send(client, observe ? chunk : output);
		}
		await take(reader.end());
		ready.push(...filter.end());
		await beforeSending();
		client.end(observe ? undefined : framing.write(takeReady()));
	} catch (cause) {
		const error = cause === source.errored ? ProxyError.streamCut() : ProxyError.from(cause);
		// What is ready may hold restored values. If they cannot be remembered, it is dropped.
		await beforeSending().catch(() => {});
		if (!observe) client.write(framing.write([...takeReady(), provider.error(error)]));
		// Not every client knows an error frame, but none takes a broken connection for a whole reply.
		client.write('', () => client.socket?.destroySoon());
	} finally {
		clearInterval(keepAlive);
	}
}

/** Waits for a slow client, so that the upstream is read no faster than it reads. */
function send(client: ServerResponse, bytes: string | Buffer): Promise<void> | undefined {
	if (client.write(bytes) || client.destroyed) return undefined;
	return new Promise((resolve) => {
		const resume = (): void => {
			client.off('drain', resume).off('close', resume);
			resolve();
		};
		client.on('drain', resume).on('close', resume);
	});
}
