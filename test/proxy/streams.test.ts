import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

import fc from 'fast-check';

import type { Wire } from '../support/models';
import { dataFrame } from '../support/models/turn';
import {
	ALLOWED,
	BLOCKED,
	chat,
	gate,
	REVIEW_POLICY,
	REVIEWED,
	SECRET,
	tokenIn,
	useRig,
} from './support/rig';
import { openAi, SDK_NAMES, SDKS } from './support/sdks';

const rig = useRig();

describe.each(SDK_NAMES)('%s', (name) => {
	const ask = (streamed = true) => SDKS[name]({ ...rig.access, streamed, user: `Use ${SECRET}` });

	it('gives the buffered result however the deltas and bytes are split', async () => {
		const turnFor = (raw: string) => ({
			text: `Héllo 🎉 ${tokenIn(raw).replaceAll('_', '\\_')}'s tok_ or ${tokenIn(raw)} at`,
			calls: [BLOCKED, { name: 'Write', args: { file_path: 'ü.txt', content: tokenIn(raw) } }],
		});
		rig.model.script(({ raw }) => turnFor(raw));
		const { text, calls, awaitsCalls } = await ask(false);
		expect(text).toContain(`Héllo 🎉 ${SECRET}'s tok_ or ${SECRET} at\n\n[A2A Firewall]`);
		expect(calls).toEqual([{ name: 'Write', args: { file_path: 'ü.txt', content: SECRET } }]);

		const sizes = fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1, maxLength: 12 });
		const lineEnd = fc.constantFrom(
			...(/Bedrock|Ollama/.test(name) ? ['\n'] : ['\n', '\r\n', '\r']),
		);
		const property = fc.property(
			fc.integer({ min: 1, max: 40 }),
			sizes,
			lineEnd,
			async (deltaSize, cuts, end) => {
				const deliver = async (frames, response) => {
					const whole = Buffer.concat(frames);
					const bytes =
						end === '\n' ? whole : Buffer.from(`: hi\n\n${whole}`.replace(/\r?\n/g, end));
					for (let at = 0, piece = 0; at < bytes.length; piece++) {
						response.write(bytes.subarray(at, (at += cuts[piece % cuts.length])));
						await nextTurn();
					}
					response.end();
				};
				rig.model.script(({ raw }) => ({ ...turnFor(raw), deltaSize, deliver }));
				expect(await ask()).toMatchObject({ text, calls, ...(awaitsCalls && { awaitsCalls }) });
			},
		);
		await fc.assert(property, { seed: 6, numRuns: 20, examples: [[30, [1], '\n']] });
	});

	if (/Gemini|Ollama/.test(name)) return;
	it('refuses a call whose arguments do not parse', async () => {
		rig.model.script([{ calls: [{ name: 'Bash', args: '{"command": "rm -rf /' }] }]);
		expect(await ask()).toMatchObject({
			calls: [],
			text: expect.stringContaining('could not be read'),
		});
	});
});

describe('servers that are compatible with Chat Completions', () => {
	const piece = ({ name, args }: Wire, more: object) => ({
		type: 'function',
		function: { name, arguments: JSON.stringify(args) },
		...more,
	});
	const hear = async (choices: object[]) => {
		const frames = choices.map((choice) =>
			dataFrame({ id: 'c', choices: [{ index: 0, ...choice }] }),
		);
		rig.model.script([
			{ deliver: (_, response) => void response.end(`${frames.join('')}data: [DONE]\n\n`) },
		]);
		const stream = openAi(rig.access).chat.completions.stream(chat('Go') as Wire);
		return (await stream.finalChatCompletion()).choices;
	};

	it.each([
		['no index', {}],
		['one index for all', { index: 0 }],
	])('judges whole calls with %s that finish with "stop"', async (_, index) => {
		const signed = { id: 'b', extra_content: { google: { thought_signature: 'sig' } }, ...index };
		const calls = [piece(BLOCKED, { id: 'a', ...index }), piece(ALLOWED, signed)];
		const [{ message }] = await hear([{ delta: { tool_calls: calls }, finish_reason: 'stop' }]);
		expect(message.tool_calls).toMatchObject([{ id: 'b', extra_content: signed.extra_content }]);
		expect(message.content).toContain('was not run');
	});

	it('assembles calls that interleave, in each choice', async () => {
		const start = (index: number) => ({
			index,
			id: `${index}`,
			type: 'function',
			function: { name: 'Bash', arguments: '{"command":' },
		});
		const end = (index: number, command: string) => ({
			index,
			function: { arguments: `"${command}"}` },
		});
		const choices = await hear([
			{ delta: { role: 'assistant', tool_calls: [start(0), start(1)] } },
			{ index: 1, delta: { role: 'assistant', tool_calls: [start(0)] } },
			{ delta: { tool_calls: [end(1, 'ls'), end(0, String.raw`\u0072m -rf /`)] } },
			{ index: 1, delta: { tool_calls: [end(0, 'rm -rf /')] }, finish_reason: 'tool_calls' },
			{ delta: {}, finish_reason: 'tool_calls' },
		]);
		expect(choices).toMatchObject([
			{ finish_reason: 'tool_calls', message: { tool_calls: [{ id: '1' }] } },
			{ finish_reason: 'stop' },
		]);
		expect(choices[1].message.tool_calls).toBeUndefined();
	});

	it('judges the older function_call, custom tools and unknown types', async () => {
		const [{ message, finish_reason: finish }] = await hear([
			{
				delta: { role: 'assistant', function_call: { name: 'Bash', arguments: '{"command":"rm ' } },
			},
			{ delta: { function_call: { arguments: '-rf /"}' } } },
			{
				delta: {
					tool_calls: [
						{ index: 0, id: 'a', type: 'custom', custom: { name: 'shell', input: 'rm -rf /' } },
					],
				},
			},
			{ delta: { tool_calls: [{ index: 1, id: 'b', type: 'novel', novel: {} }] } },
			{ delta: {}, finish_reason: 'function_call' },
		]);
		expect(message.content.match(/was not run/g)).toHaveLength(3);
		expect([message.function_call, message.tool_calls, finish]).toEqual([
			undefined,
			undefined,
			'stop',
		]);
	});
});

describe('the client', () => {
	const open = async () => {
		const headers = { authorization: `Bearer ${rig.key}` };
		const request = httpRequest(`${rig.url}/v1/chat/completions`, { method: 'POST', headers });
		request.on('error', () => {}).end(JSON.stringify(chat('Go', { stream: true })));
		return request;
	};

	it.each([0, 2])('cancels the upstream call by leaving, after %i frames', async (count) => {
		const [started, closed] = [gate(), gate()];
		const deliver = (frames, response) => {
			response.on('close', closed.open);
			if (count) response.write(Buffer.concat(frames.slice(0, count)));
			started.open();
		};
		rig.model.script([{ text: 'A long answer', deliver }]);
		const request = await open();
		await (count ? once(request, 'response') : started.opened);
		request.destroy();
		await expect(closed.opened).resolves.toBeUndefined();
	});

	it('holds the upstream back by reading slowly, and loses nothing', async () => {
		const total = 600;
		let written = 0;
		const deliver = async (frames, response) => {
			for (; written < total; written++)
				if (!response.write(frames[1])) await once(response, 'drain');
			response.end(Buffer.concat(frames.slice(-2)));
		};
		rig.model.script([{ text: 'x'.repeat(100_000), deltaSize: 100_000, deliver }]);
		const [response] = (await once(await open(), 'response')) as [IncomingMessage];
		for (let before = -1; before !== written; await sleep(200)) before = written;
		expect(written).toBeLessThan(total / 2);

		let length = 0;
		for await (const chunk of response) length += chunk.length;
		expect(Math.floor(length / 100_000)).toBe(total + 1);
	});

	it('does not use up an approval after it has left', async () => {
		await rig.firewall.policies.apply(REVIEW_POLICY, 'test');
		await rig.start({ config: { review_wait_seconds: 20 } });
		rig.model.script([{ calls: [REVIEWED] }]);
		const request = await open();
		const { id } = await rig.pendingReview();
		request.destroy();
		await sleep(50);
		await rig.firewall.reviews.decide(id, { decision: 'approve', reviewer: 'Noor' });
		await sleep(1000);
		const heard = await SDKS['OpenAI Chat Completions']({
			...rig.access,
			streamed: true,
			user: 'Go',
		});
		expect(heard.calls).toEqual([REVIEWED]);
	});
});
