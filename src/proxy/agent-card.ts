import type { ServerResponse } from 'node:http';

import { parseJson } from '../common/json';
import { readBody } from '../common/read-body';
import type { UpstreamReply } from './upstreams';
import { decompressed, REPLY_BODY } from './wire/http';
import { objectOf, objectsOf, stringOf } from './wire/json';

export function isAgentCard(path: string): boolean {
	return /\/\.well-known\/agent(-card)?\.json$/.test(path);
}

/** An A2A client calls the address on the agent's card, so the card must name the proxy. */
export async function relayAgentCard(
	reply: UpstreamReply,
	client: ServerResponse,
	upstream: URL,
): Promise<void> {
	const bytes = await readBody(decompressed(reply, reply.headers), REPLY_BODY);
	const card = objectOf(parseJson(bytes.toString()));
	const { host, 'x-forwarded-proto': scheme } = client.req.headers;
	const prefix = upstream.pathname.replace(/\/+$/, '');

	for (const entry of [
		card,
		...objectsOf(card.supportedInterfaces),
		...objectsOf(card.additionalInterfaces),
	]) {
		if (!URL.canParse(stringOf(entry.url))) continue;
		const { pathname, search } = new URL(stringOf(entry.url));
		const path = `${pathname}/`.startsWith(`${prefix}/`) ? pathname.slice(prefix.length) : pathname;
		entry.url = `${scheme === 'https' ? 'https' : 'http'}://${host}${path}${search}`;
	}
	// They covered the addresses as they were.
	delete card.signatures;
	client.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(card));
}
