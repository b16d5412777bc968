import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { MAX_BODY_BYTES } from '../client/http/wire';
import { FirewallError } from '../common/errors';
import { parseJson } from '../common/json';
import { InvalidField } from './errors';

const decoder = new TextDecoder();

/** Straight from Node's stream: a web `Request` around it would cost more than judging does. */
export function readText(incoming: IncomingMessage): Promise<string> {
	return new Promise((resolve, reject) => {
		const refuse = (): void =>
			reject(
				new FirewallError(
					'too_large',
					`The request is larger than ${MAX_BODY_BYTES / 2 ** 20} MB. Send fewer or smaller items at once.`,
				),
			);
		if (Number(incoming.headers['content-length']) > MAX_BODY_BYTES) return refuse();

		const chunks: Buffer[] = [];
		let bytes = 0;
		incoming
			.on('data', (chunk: Buffer) => {
				if ((bytes += chunk.length) <= MAX_BODY_BYTES) chunks.push(chunk);
				else if (chunks.splice(0).length) refuse();
			})
			.on('end', () =>
				resolve(decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))),
			)
			.on('error', () =>
				reject(new FirewallError('bad_request', 'The request was cut off. Send it again.')),
			);
	});
}

export function parseBody<Body>(text: string, schema: z.ZodType<Body>): Body {
	const value = parseJson(text);
	if (value === undefined)
		throw new FirewallError('bad_request', 'The body is not JSON. Send one JSON object, as UTF-8.');
	const { data, error } = schema.safeParse(value);
	if (error) throw new InvalidField(error);
	return data;
}
