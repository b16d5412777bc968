import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, gzipSync } from 'node:zlib';

import { BLOCKED, chat, INJECTION, SECRET, tokenIn, useRig } from './support/rig';
import { SDK_NAMES, SDKS } from './support/sdks';

const rig = useRig();
const CHAT = '/v1/chat/completions';
const OK = { raw: { status: 200, body: {} } };
const health = async () => (await fetch(`${rig.url}/health`)).text();

it('reports its mode, which follows a pause', async () => {
	expect(await health()).toBe('{"status":"ok","surface":"llm-proxy","mode":"enforce"}');
	await rig.firewall.policies.pause('test');
	expect(await health()).toContain('"mode":"observe"');
});

describe('requests', () => {
	const text = [{ type: 'text', text: SECRET }];
	const user = (content: unknown) => ({ messages: [{ role: 'user', content }] });
	const result = (content: unknown) => user([{ type: 'tool_result', content }]);
	const document = { type: 'document', source: { type: 'text', data: SECRET } };

	it.each<[string, object]>([
		['/v1/embeddings', { input: SECRET }],
		['/v1/embeddings', { input: ['plain', SECRET] }],
		['/v1/moderations', { input: text }],
		['/v1/completions', { prompt: [SECRET] }],
		[CHAT, user(text)],
		[CHAT, { messages: [{ role: 'assistant', parsed: { a: SECRET } }] }],
		['/v1/responses', { input: [{ type: 'function_call', parsed_arguments: { a: SECRET } }] }],
		['/v1/responses', { input: [{ role: 'assistant', content: [{ parsed: { a: SECRET } }] }] }],
		[CHAT, { messages: [{ role: 'tool', content: { rows: [SECRET] } }] }],
		['/v1/models/m:generateContent', { systemInstruction: SECRET, contents: SECRET }],
		[CHAT, { ...chat('Hi'), prediction: { type: 'content', content: text } }],
		[
			CHAT,
			{ messages: [{ role: 'assistant', tool_calls: [{ custom: { name: 'a', input: SECRET } }] }] },
		],
		[
			CHAT,
			{
				messages: [
					{
						role: 'assistant',
						function_call: { name: 'a', arguments: `{"a":"\\u0067${SECRET.slice(1)}"}` },
					},
				],
			},
		],
		['/v1/responses', { input: SECRET }],
		['/v1/responses', { prompt: { id: 'p', variables: { a: SECRET } } }],
		[
			'/v1/responses',
			{ input: [{ type: 'function_call_output', output: [{ type: 'input_text', text: SECRET }] }] },
		],
		['/v1/responses', { input: [{ type: 'shell_call_output', output: [{ stdout: SECRET }] }] }],
		[
			'/v1/responses',
			{ input: [{ type: 'shell_call', action: { commands: [`echo ${SECRET}`] } }] },
		],
		['/v1/responses/input_tokens', { input: SECRET }],
		['/v1/responses/compact', { input: SECRET }],
		['/v1/messages?beta=true', { system: text }],
		['/v1/messages', user([document])],
		['/v1/messages', user([{ type: 'search_result', content: text }])],
		['/v1/messages', result(text)],
		['/v1/messages', result([document])],
		['/v1/messages/count_tokens', user(`${INJECTION} ${SECRET}`)],
		['/v1/projects/p/locations/l/publishers/anthropic/models/m:rawPredict', user(SECRET)],
		['/v1beta/models/m:generateContent', { system_instruction: { parts: { text: SECRET } } }],
		[
			'/v1beta/models/m:generateContent',
			{ contents: { parts: [{ function_response: { response: { a: [SECRET] } } }] } },
		],
		['/v1beta/models/m:embedContent', { content: { parts: [{ text: SECRET }] } }],
		[
			'/v1/publishers/google/models/text-embedding-005:predict',
			{ instances: [{ content: SECRET }] },
		],
		['/api/generate', { prompt: SECRET, stream: false }],
		['/api/embed', { input: [SECRET] }],
		['/model/m/converse', user([{ toolResult: { content: [{ json: { a: SECRET } }] } }])],
		['/model/m/converse', user([{ guardContent: { text: { text: SECRET } } }])],
		['/model/m/count-tokens', { input: { converse: user([{ text: SECRET }]) } }],
		['/model/amazon.titan-embed-text-v2%3A0/invoke', { inputText: SECRET }],
		['//v1//Chat/%63ompletions/', chat(SECRET)],
		['/chat/completions;a=b?c=d', chat(SECRET)],
	])('masks the text of %s (%#)', async (path, body) => {
		rig.model.script([OK]);
		expect((await rig.post(path, body)).status).toBe(200);
		const [{ raw }] = rig.model.requests;
		expect(tokenIn(raw)).toBeDefined();
		expect(raw).not.toContain(SECRET.slice(1));
	});

	it('edits in place: media, signatures, unknown fields and long numbers stay', async () => {
		const messages = (value: string) => [
			{
				role: 'user',
				content: [
					{ type: 'image', source: { type: 'base64', data: SECRET } },
					{ type: 'text', text: value, cache_control: { type: 'ephemeral' } },
				],
			},
			{
				role: 'assistant',
				content: [{ type: 'thinking', thinking: `Hm ${SECRET}`, signature: SECRET }],
			},
		];
		const bodyOf = (value: string) =>
			`{"ids":[9007199254740993,9007199254740992],"messages":${JSON.stringify(messages(value))}}`;
		await rig.post('/v1/messages', bodyOf(SECRET));
		const [{ raw }] = rig.model.requests;
		expect(raw).toBe(bodyOf(tokenIn(raw)));
	});

	it('forwards the bytes of a request and a reply that need no change', async () => {
		const body = JSON.stringify(chat('Hi'), null, 3);
		const reply = '{ "choices": [ { "message": { "content": "caf\\u00e9" } } ], "n": 1.0 }';
		rig.model.script([{ raw: { status: 200, body: reply } }]);
		expect(await (await rig.post(CHAT, body)).text()).toBe(reply);
		expect(rig.model.requests[0].raw).toBe(body);
	});

	it('masks personal data when the policy says so', async () => {
		await rig.post(CHAT, chat('Write to noor@example.com'));
		await rig.firewall.policies.apply('mask: { proxy: structured }', 'test');
		await rig.post(CHAT, chat('Write to noor@example.com'));
		expect(rig.model.requests.map(({ raw }) => tokenIn(raw, 'email'))).toEqual([
			undefined,
			expect.any(String),
		]);
	});

	it.each([
		['gzip', gzipSync],
		['br', brotliCompressSync],
	])('reads a body in %s', async (encoding, compress) => {
		const body = compress(`\uFEFF${JSON.stringify(chat(SECRET))}`);
		await rig.post(CHAT, body, { headers: { 'content-encoding': encoding } });
		const [{ raw, headers }] = rig.model.requests;
		expect(tokenIn(raw)).toBeDefined();
		expect([headers['content-encoding'], headers['content-length']]).toEqual([
			undefined,
			`${raw.length}`,
		]);
	});

	it.each<[string, unknown, number, string, RequestInit?]>([
		['/v1/files', 'some upload', 403, 'not screened'],
		['/v1/threads/t/messages', { content: SECRET }, 403, 'not screened'],
		['/v1/responses/resp_1', undefined, 403, 'not screened', { method: 'GET' }],
		['/v1/files/f', undefined, 403, 'not screened', { method: 'DELETE' }],
		['/v1/responses', { input: 'Go', background: true }, 400, 'background'],
		['/v1/embeddings', { input: [[1, 2]] }, 400, 'token numbers'],
		[
			'/v1/models/m:streamGenerateContent',
			{ toolConfig: { functionCallingConfig: { streamFunctionCallArguments: true } } },
			400,
			'in parts',
		],
		['/v1/a%2f..%2fchat/completions', chat('Hi'), 400, '..'],
		[CHAT, { messages: [SECRET] }, 400, 'must be an object'],
		[CHAT, chat('Hi'), 403, 'not screened', { method: 'PUT' }],
		[CHAT, { messages: Array(50_001).fill({ content: 'a' }) }, 413, '50,000'],
		[CHAT, '{"messages": [', 400, 'not a JSON object'],
		[CHAT, `{"messages":[{"content":${'['.repeat(5000)}${']'.repeat(5000)}}]}`, 400, 'too deeply'],
		[CHAT, 'not gzip', 400, 'not a JSON object', { headers: { 'content-encoding': 'gzip' } }],
		[CHAT, 'abc', 400, 'encoding', { headers: { 'content-encoding': 'compress' } }],
	])('refuses %s (%#)', async (path, body, status, cause, init = undefined) => {
		const reply = await rig.post(path, body, init);
		expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(cause)]);
		expect([...rig.model.requests, ...rig.model.reads]).toEqual([]);
	});

	it('refuses a body past the limit, compressed or not', async () => {
		const body = Buffer.alloc(101 * 1024 * 1024, ' ');
		expect(
			(
				await rig.post(CHAT, gzipSync(body, { level: 1 }), {
					headers: { 'content-encoding': 'gzip' },
				})
			).status,
		).toBe(413);
		expect((await rig.post(CHAT, body)).status).toBe(413);
	});

	it('refuses large bodies while others are in hand, and goes on with small ones', async () => {
		const padded = Buffer.from(JSON.stringify(chat('Hi')).padEnd(80 * 1024 * 1024));
		const unfinished = request(rig.url + CHAT, {
			method: 'POST',
			headers: { authorization: `Bearer ${rig.key}` },
		});
		await new Promise((resolve) => unfinished.write(Buffer.concat([padded], 99 << 20), resolve));

		const refused = await rig.post(CHAT, padded);
		expect([refused.status, await refused.text()]).toEqual([
			503,
			expect.stringContaining('at once'),
		]);
		expect((await rig.post(CHAT, chat('Hi'))).status).toBe(200);
		await once(unfinished.end(), 'response');
		expect((await rig.post(CHAT, padded)).status).toBe(200);
	});

	it('lets an unknown route pass in observe mode', async () => {
		await rig.start({ mode: 'observe' });
		rig.model.script([OK]);
		expect((await rig.post('/v1/files', 'some upload')).status).toBe(200);
		expect(await rig.steps()).toEqual([]);
	});

	it('gives the body of a DELETE its length in observe mode', async () => {
		await rig.start({ mode: 'observe' });
		rig.model.script([OK]);
		await rig.post('/v1/files', '{"id":1}', { method: 'DELETE' });
		expect([...rig.model.requests, ...rig.model.reads]).toMatchObject([
			{ headers: { 'content-length': '8' } },
		]);
	});
});

describe('replies', () => {
	it('waits for a model that is silent for longer than an idle connection is kept', async () => {
		rig.model.script(() => sleep(4500, { text: 'At last' }));
		expect(await (await rig.post(CHAT, chat('Go'))).text()).toContain('At last');
	}, 15_000);

	it('screens a reply that comes compressed', async () => {
		const deliver = (frames, response) =>
			void response.setHeader('content-encoding', 'gzip').end(gzipSync(Buffer.concat(frames)));
		rig.model.script([{ calls: [BLOCKED], deliver }]);
		for (const stream of [false, true]) {
			expect(await (await rig.post(CHAT, chat('Go', { stream }))).text()).toContain('was not run');
		}
	});

	it("screens Gemini's stream when it comes as one list", async () => {
		const frame = { candidates: [{ content: { parts: [{ functionCall: BLOCKED }] } }] };
		rig.model.script([{ raw: { status: 200, body: [frame] } }]);
		const reply = await rig.post('/v1/models/m:streamGenerateContent', { contents: [] });
		expect(await reply.json()).toEqual([
			{ candidates: [{ content: { parts: [{ text: expect.stringContaining('was not run') }] } }] },
		]);
	});

	it('keeps a long id in a call whose arguments are restored', async () => {
		const argsWith = (value: string) =>
			`{"id":12345678901234567891,"file_path":"a","content":"${value}"}`;
		rig.model.script(({ raw }) => ({ calls: [{ name: 'Write', args: argsWith(tokenIn(raw)) }] }));
		const { choices } = await (await rig.post(CHAT, chat(SECRET))).json();
		expect(choices[0].message.tool_calls[0].function.arguments).toBe(argsWith(SECRET));
	});
});

describe('faults', () => {
	it("passes an upstream's error on, with its retry headers", async () => {
		const body = '{"error": {"message": "Slow down"}}';
		rig.model.script([
			{ raw: { status: 429, body, headers: { 'retry-after': '7', 'x-should-retry': 'true' } } },
		]);
		const reply = await rig.post(CHAT, chat('Go', { stream: true }));
		expect([reply.status, await reply.text()]).toEqual([429, body]);
		expect(Object.fromEntries(reply.headers)).toMatchObject({
			'retry-after': '7',
			'x-should-retry': 'true',
		});
	});

	it.each([
		[{ status: 307, body: '', headers: { location: '/elsewhere' } }, 'redirects'],
		[{ status: 200, body: '<html>' }, 'not JSON'],
	])('refuses a reply that it cannot screen (%#)', async (raw, cause) => {
		rig.model.script([{ raw }]);
		const reply = await rig.post(CHAT, chat('Go'));
		expect([reply.status, await reply.text()]).toEqual([502, expect.stringContaining(cause)]);
	});

	it.each(SDK_NAMES)('tells the client of %s that the upstream gave no answer', async (name) => {
		rig.model.script([{ deliver: (_, response) => void response.destroy() }]);
		await expect(SDKS[name]({ ...rig.access, streamed: false, user: 'Go' })).rejects.toThrow(
			'gave no answer',
		);
	});

	it.each([false, true])('tells of a connection that is reset (streamed: %s)', async (stream) => {
		const deliver = (frames, response) =>
			void response.write(frames[0].subarray(0, 20), () =>
				setTimeout(() => response.socket.resetAndDestroy(), 50),
			);
		rig.model.script([{ text: 'Hello', deliver }]);
		const { body } = await rig.post(CHAT, chat('Go', { stream }));
		const { value } = await body.getReader().read();
		expect(Buffer.from(value).toString()).toContain('broke off');
	});

	it('refuses the call, and then the request, when the store fails', async () => {
		rig.model.script(async () => {
			await rig.firewall.core.store.close();
			return { calls: [{ name: 'Bash', args: { command: 'ls' } }] };
		});
		const { choices } = await (await rig.post(CHAT, chat('Go'))).json();
		expect(choices[0]).toMatchObject({
			finish_reason: 'stop',
			message: { content: expect.stringContaining('was not run') },
		});
		expect((await rig.post(CHAT, chat('Go'))).status).toBe(503);
		expect(await health()).toContain('unavailable');
		expect(rig.model.requests).toHaveLength(1);
	});
});
