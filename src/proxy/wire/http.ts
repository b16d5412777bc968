import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

import { BodyBudget } from '../../common/body-budget';
import type { BodyRules } from '../../common/read-body';
import { ProxyError } from '../proxy-error';

export type Headers = Record<string, string | string[] | undefined>;

// Above what any provider takes, images and documents included.
const MAX_BODY_BYTES = 100 * 1024 * 1024;

const OF_ONE_CONNECTION = new Set([
	...['connection', 'keep-alive', 'proxy-connection', 'proxy-authorization', 'proxy-authenticate'],
	...['te', 'trailer', 'transfer-encoding', 'upgrade', 'http2-settings', 'expect'],
	...['host', 'content-length', 'alt-svc'],
]);

const DECODERS = new Map<string, () => Transform>([
	['gzip', createUnzip],
	['x-gzip', createUnzip],
	['deflate', createUnzip],
	['br', createBrotliDecompress],
]);

/** The headers that hold beyond one connection, less those that are meant for us. */
export function relayedHeaders(headers: Headers): Headers {
	const relayed: Headers = {};
	for (const name in headers) {
		if (!OF_ONE_CONNECTION.has(name) && !name.startsWith('x-a2a-firewall-')) {
			relayed[name] = headers[name];
		}
	}
	return relayed;
}

export function isCompressed(headers: Headers): boolean {
	return !/^(identity)?$/i.test(String(headers['content-encoding'] ?? ''));
}

/** Undoes the compression that the headers name. */
export function decompressed(body: Readable, headers: Headers): Readable {
	if (!isCompressed(headers)) return body;
	const decoder = DECODERS.get(String(headers['content-encoding']).toLowerCase());
	if (!decoder)
		throw new ProxyError(400, 'The content encoding cannot be read. Use gzip, br or none.');
	// A failure reaches whoever reads the result.
	return pipeline(body, decoder(), () => {});
}

export const REQUEST_BODY: BodyRules = {
	maxBytes: MAX_BODY_BYTES,
	tooLarge: () => new ProxyError(413, 'The message is larger than 100 MB. Send less at a time.'),
	broken: () =>
		new ProxyError(400, "The request's body is not a JSON object, so it cannot be screened."),
};

export const REPLY_BODY: BodyRules = { ...REQUEST_BODY, broken: ProxyError.streamCut };

export function newBodyBudget(): BodyBudget {
	return new BodyBudget(
		MAX_BODY_BYTES,
		() => new ProxyError(503, 'The proxy holds too many large messages at once. Try again.'),
	);
}
