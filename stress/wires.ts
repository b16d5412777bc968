import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { openFirewall } from '../src';
import { MIXED_CALLS } from './kills';
import { MARKED_TEXT, type Scenario } from './rig';

type Mangle = (body: Buffer, response: ServerResponse) => unknown;

const cut: Mangle = (body, response) =>
	response.write(body.subarray(0, body.length / 2), () => response.destroy());
const MANGLED_VERDICTS: Record<string, Mangle> = {
	silent: () => undefined,
	cut,
	garbled: (body, response) => response.end(body.map((byte, index) => (index % 7 ? byte : 0x22))),
	'a web page': (_, response) => response.end('<!doctype html><p>allow</p>'),
	'too few verdicts': (_, response) => response.end('{"verdicts":[]}'),
	'an unknown decision': (body, response) =>
		response.end(body.toString().replace(/"(allow|review)"/g, '"fine"')),
};

export const badServerReplies: Scenario = {
	fault: 'Silent, cut, garbled and unknown replies from the server',
	async run(rig) {
		const server = await rig.serve();
		let mangle: Mangle | undefined;
		const relay = createServer(async (request, response) => {
			const { method, headers } = request;
			const sent = method === 'POST' ? await buffer(request) : undefined;
			const reply = await fetch(server.url + request.url, {
				method,
				body: sent,
				headers: { authorization: headers.authorization ?? '' },
			});
			const body = Buffer.from(await reply.arrayBuffer());
			response.statusCode = reply.status;
			if (mangle && sent) mangle(body, response);
			else response.end(body);
		}).listen(0, '127.0.0.1');
		await once(relay, 'listening');
		rig.cleanUps.push(() => relay.close().closeAllConnections());

		const client = openFirewall({
			url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
			apiKey: server.apiKey,
			timeoutMs: 2000,
		});
		for (mangle of Object.values(MANGLED_VERDICTS)) await rig.fails(client, /firewall/i);
		mangle = undefined;
		await rig.works(client);
		await rig.ledger.assertKept({ home: rig.home });
		return `Block for each of ${Object.keys(MANGLED_VERDICTS).length} kinds. The next sound reply is taken.`;
	},
};

export const badProviderReplies: Scenario = {
	fault: 'Slow, cut and garbled replies from the provider',
	async run(rig) {
		let deliver: Mangle;
		const { ask } = await rig.proxy(() => ({
			calls: MIXED_CALLS,
			deltaSize: 200,
			deliver: (frames, response) => void deliver(Buffer.concat(frames), response),
		}));
		let replies = 0;
		const releases = async (stream: boolean): Promise<boolean> => {
			const { text } = await ask(MARKED_TEXT, stream).catch(() => ({ text: '' }));
			replies++;
			assert.ok(!/rm -rf \/ /.test(text), `A blocked call was released: ${text}`);
			return text.includes('"name":"run"');
		};

		for (const stream of [false, true]) {
			let length = 0;
			deliver = async (body, response) => {
				length = body.length;
				for (let at = 0; at < length; at += 20, await sleep(10))
					response.write(body.subarray(at, at + 20));
				response.end();
			};
			assert.ok(await releases(stream), 'A slow reply lost its allowed call.');
			for (let at = 1; at < length; at += 7) {
				deliver = (body, response) =>
					response.write(body.subarray(0, at), () => response.destroy());
				await releases(stream);
				// A stray quote breaks whatever JSON it falls into.
				deliver = (body, response) =>
					response.end(Buffer.concat([body.subarray(0, at), Buffer.from('"'), body.subarray(at)]));
				await releases(stream);
			}
		}
		deliver = (body, response) => response.end(body);
		assert.ok(await releases(true), 'The proxy did not recover.');
		return `None of ${replies} replies released the blocked call. Slow and sound ones released the allowed one.`;
	},
};
