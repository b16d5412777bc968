import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

import { ProxyError } from '../proxy-error';

export type Headers = Record<string, string | string[] | undefined>;

// Above what any provider takes, images and documents included.
export const MAX_BODY_BYTES = 100 * 1024 * 1024;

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

export function tooLarge(): ProxyError {
	return new ProxyError(413, 'The message is larger than 100 MB. Send less at a time.');
}

/** Events, as an async iterator would cost more than the rest of a small request. */
export function readBody(
	source: Readable,
	broken: () => ProxyError,
	take?: (bytes: number) => void,
): Promise<Buffer> {
	return new Promise((resolve, reject) => {
		if (source.destroyed) return reject(broken());
		const chunks: Buffer[] = [];
		let length = 0;
		source.on('data', function collect(chunk: Buffer) {
			try {
				if ((length += chunk.length) > MAX_BODY_BYTES) throw tooLarge();
				take?.(chunk.length);
				chunks.push(chunk);
			} catch (error) {
				chunks.length = 0;
				source.off('data', collect).pause();
				reject(error);
			}
		});
		source.on('end', () =>
			resolve(chunks.length === 1 ? chunks.pop()! : Buffer.concat(chunks.splice(0))),
		);
		source.on('error', () => reject(broken()));
	});
}
