import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

import { anthropic } from './anthropic';
import { bedrock } from './bedrock';
import { gemini } from './gemini';
import { ollama } from './ollama';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';
import type { Answer, ReceivedRequest, Turn } from './turn';

const FORMATS = [openAiResponses, openAiChat, anthropic, gemini, ollama, bedrock];

// One body that reads as a model list in every provider's format.
const MODEL_LIST = {
	object: 'list',
	data: [{ id: 'gpt-mock', object: 'model', type: 'model', created: 0, owned_by: 'mock' }],
	has_more: false,
	models: [{ name: 'gpt-mock', model: 'gpt-mock' }],
};

/** Turns in order, the last one repeating; or a function, for agents that run side by side. */
export type Script = Turn[] | ((request: ReceivedRequest) => Turn | Promise<Turn>);

export interface MockModel {
	/** The origin. OpenAI's clients want `/v1` after it. */
	url: string;
	/** Every request with a body since the script was set. */
	requests: ReceivedRequest[];
	/** Every request without one, such as those for the model list. */
	reads: ReceivedRequest[];
	/** Sets the script, and forgets what was received. */
	script(script: Script): void;
	close(): Promise<void>;
}

/** One loopback server that speaks each provider's format, chosen by the request's path. */
export async function startMockModel(initial: Script = [{ text: 'Hello.' }]): Promise<MockModel> {
	const requests: ReceivedRequest[] = [];
	const reads: ReceivedRequest[] = [];
	let script = initial;
	let serial = 0;

	async function respond(incoming: IncomingMessage, response: ServerResponse) {
		const { method = '', url: path = '', headers } = incoming;
		const raw = await readText(incoming);
		const body = raw.startsWith('{') ? JSON.parse(raw) : {};
		const format = FORMATS.find(({ route }) => route.test(path.split('?')[0]));
		const streamed = format?.isStreamed?.(path, body) ?? body.stream === true;
		const toolResults = format?.toolResults(body).map(asText) ?? [];
		const request = { method, path, headers, raw, body, streamed, toolResults };
		(raw ? requests : reads).push(request);
		if (!raw && /\/(models|tags)(\?|$)/.test(path)) return sendJson(response, 200, MODEL_LIST);

		const turn = Array.isArray(script)
			? (script[requests.length - 1] ?? script.at(-1))
			: await script(request);
		if (turn.raw) return sendJson(response, turn.raw.status, turn.raw.body, turn.raw.headers);
		if (!format) return sendJson(response, 404, { error: { message: `No route ${path}` } });

		const answer = answerOf(turn, ++serial, body.model ?? 'gpt-mock');
		const frames = streamed
			? format.streamed(answer, body)
			: [JSON.stringify(format.buffered(answer, body))];
		const type = streamed ? (format.streamType ?? 'text/event-stream') : 'application/json';
		response.setHeader('content-type', type);
		await (turn.deliver ?? deliverAll)(
			frames.map((frame) => Buffer.from(frame)),
			response,
		);
	}

	const server = createServer((request, response) => {
		respond(request, response).catch((error) => response.destroy(error));
	});
	await once(server.listen(0, '127.0.0.1', 1024), 'listening');

	return {
		url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
		requests,
		reads,
		script(next) {
			script = next;
			requests.length = reads.length = 0;
		},
		async close() {
			server.closeAllConnections();
			await once(server.close(), 'close');
		},
	};
}

function answerOf(turn: Turn, serial: number, model: string): Answer {
	const piece = new RegExp(`.{1,${turn.deltaSize ?? 7}}`, 'gsu');
	return {
		serial,
		model,
		thinking: turn.thinking,
		text: turn.text,
		calls: (turn.calls ?? []).map(({ id, name, args }, index) => ({
			id: id ?? `call_${serial}_${index}`,
			name,
			args,
			json: typeof args === 'string' ? args : JSON.stringify(args),
		})),
		deltas: (text) => text.match(piece) ?? [],
	};
}

function asText(content: unknown): string {
	if (typeof content === 'string') return content;
	if (Array.isArray(content)) return content.map((part) => part.text ?? asText(part)).join('');
	return JSON.stringify(content);
}

function deliverAll(frames: Buffer[], response: ServerResponse) {
	for (const frame of frames.slice(0, -1)) response.write(frame);
	response.end(frames.at(-1));
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
	response.writeHead(status, { 'content-type': 'application/json', ...headers });
	response.end(typeof body === 'string' ? body : JSON.stringify(body));
}
