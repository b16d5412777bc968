import { once } from 'node:events';
import { Agent, createServer, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Target {
	url: string;
	headers: Record<string, string>;
}

export interface Message {
	role: string;
	content: string;
}

export const ANSWER = 'Your order left the warehouse this morning.';

const SENTENCES = [
	'The customer says that order # arrived with a cracked lid, and asks for a new one.',
	'I checked the warehouse, and there are # units left of that item.',
	'Please summarise the last # tickets of this account before you answer.',
	'Invoice # was paid by bank transfer, so no reminder should go out.',
	'Send the tracking link to customer#@example.com when the parcel leaves.',
	'The export job failed with "timeout after # ms" and was started again.\n',
	'Our returns policy allows thirty days, unless the item was made to measure.',
	'{"sku": "A-#", "status": "shipped", "carrier": "DHL", "weight_kg": 1.4}',
];

let seed = 1;
const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;

/** Never the same twice, so that no cache knows it. */
export function prose(length: number): string {
	let text = `Case ${random(1e6)}.`;
	while (text.length < length) {
		text += ` ${SENTENCES[random(SENTENCES.length)].replace('#', String(random(1e5)))}`;
	}
	return text.slice(0, length);
}

export function nextMessage(before: Message[]): Message {
	return { role: before.length % 2 ? 'assistant' : 'user', content: prose(1024) };
}

export function conversationOf(kilobytes: number): Message[] {
	const messages: Message[] = [];
	while (messages.length < kilobytes) messages.push(nextMessage(messages));
	return messages;
}

/** The model's name tells the upstream how to answer. */
export function bodyOf(model: 'text' | 'call' | 'stream' | 'slow', messages: Message[]): Buffer {
	const stream = model === 'stream' || model === 'slow';
	return Buffer.from(JSON.stringify({ model, stream, messages }));
}

const agent = new Agent({ keepAlive: true });

/** Milliseconds to the first text and to the end. A reply without the answer is an error. */
export function send(
	{ url, headers }: Target,
	body: Buffer,
): Promise<{ first: number; end: number }> {
	return new Promise((resolve, reject) => {
		const start = performance.now();
		const options = {
			method: 'POST',
			agent,
			headers: { 'content-type': 'application/json', ...headers },
		};
		const call = request(`${url}/v1/chat/completions`, options, (reply) => {
			let text = '';
			let first = 0;
			reply.on('error', reject).on('data', (chunk) => {
				if (first) return;
				text += chunk;
				if (text.includes(ANSWER)) first = performance.now() - start;
			});
			reply.on('end', () => {
				if (first && !text.includes('[A2A')) resolve({ first, end: performance.now() - start });
				else reject(new Error(`${url} answered ${reply.statusCode}: ${text.slice(0, 400)}`));
			});
		});
		call.on('error', reject).end(body);
	});
}

const head = { id: 'chatcmpl-1', created: 1, model: 'bench' };
const call = {
	id: 'call_1',
	type: 'function',
	function: { name: 'run_command', arguments: '{"command":"grep -c ERROR logs/export.log"}' },
};

function completion(hasCall: boolean): string {
	const message = { role: 'assistant', content: ANSWER, ...(hasCall && { tool_calls: [call] }) };
	const choices = [{ index: 0, message, finish_reason: hasCall ? 'tool_calls' : 'stop' }];
	return JSON.stringify({ ...head, object: 'chat.completion', choices });
}

function chunk(delta: object, finish: string | null = null): string {
	const choices = [{ index: 0, delta, finish_reason: finish }];
	return `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', choices })}\n\n`;
}

/** A provider that does no work. It keeps `slow` streams going until `together` of them are open. */
export async function startUpstream(together: number): Promise<{ url: string; close(): void }> {
	let opened = 0;
	async function stream(response: ServerResponse, isSlow: boolean): Promise<void> {
		response.writeHead(200, { 'content-type': 'text/event-stream' });
		response.write(chunk({ role: 'assistant', content: ANSWER }));
		const allOpen = isSlow ? Math.ceil(++opened / together) * together : 0;
		for (let left = isSlow ? 40 : 1; left > 0; left -= opened >= allOpen ? 1 : 0) {
			await sleep(isSlow ? 50 : 2);
			response.write(chunk({ content: ' And a few words more.' }));
		}
		response.end(`${chunk({}, 'stop')}data: [DONE]\n\n`);
	}

	const server = createServer((incoming, response) => {
		let model: string | undefined;
		incoming.on('data', (bytes: Buffer) => {
			model ??= /"model":"(\w+)"/.exec(bytes.toString('latin1', 0, 100))?.[1];
		});
		incoming.on('end', () => {
			if (model === 'stream' || model === 'slow') return void stream(response, model === 'slow');
			response.setHeader('content-type', 'application/json').end(completion(model === 'call'));
		});
	});
	server.keepAliveTimeout = 120_000;
	await once(server.listen(0, '127.0.0.1', 2048), 'listening');
	return {
		url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
		close() {
			server.close().closeAllConnections();
			agent.destroy();
		},
	};
}
