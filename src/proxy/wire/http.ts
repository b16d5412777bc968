import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

import { ProxyError } from '../proxy-error';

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
export function relayedHeaders(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
	const relayed: OutgoingHttpHeaders = {};
	for (const name in headers) {
		if (!OF_ONE_CONNECTION.has(name) && !name.startsWith('x-a2a-firewall-')) {
			relayed[name] = headers[name];
		}
	}
	return relayed;
}

export function isCompressed({ headers }: IncomingMessage): boolean {
	return !/^(identity)?$/i.test(headers['content-encoding'] ?? '');
}

/** Undoes the compression that the message's headers name. */
export function decompressed(message: IncomingMessage, source: Readable = message): Readable {
	if (!isCompressed(message)) return source;
	const decoder = DECODERS.get(String(message.headers['content-encoding']).toLowerCase());
	if (!decoder)
		throw new ProxyError(400, 'The content encoding cannot be read. Use gzip, br or none.');
	// A failure reaches whoever reads the result.
	return pipeline(source, decoder(), () => {});
}

export function tooLarge(): ProxyError {
	return new ProxyError(413, 'The message is larger than 100 MB. Send less at a time.');
}

/** Events, as an async iterator would cost more than the rest of a small request. */
export function readBody(source: Readable, broken: () => ProxyError): Promise<Buffer> {
	return new Promise((resolve, reject) => {
		const chunks: Buffer[] = [];
		let length = 0;
		source.on('data', (chunk: Buffer) => {
			length += chunk.length;
			if (length <= MAX_BODY_BYTES) return void chunks.push(chunk);
			chunks.length = 0;
			source.pause();
			reject(tooLarge());
		});
		source.on('end', () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
		source.on('error', () => reject(broken()));
	});
}
