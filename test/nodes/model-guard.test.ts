import {
	AIMessage,
	AIMessageChunk,
	HumanMessage,
	SystemMessage,
	ToolMessage,
} from '@langchain/core/messages';
import fc from 'fast-check';
import { inspect } from 'node:util';
import { gatedMetadata } from '../../nodes/shared/gated-tools';
import { freePort } from '../../scripts/service';
import { modelGuard } from '../e2e/support/model-guard';
import { fakeKey } from '../support/firewall';
import { ScriptedModel, withModel, type HostOptions } from '../support/model-host';
import { newServer } from '../support/server';
import { INJECTION, token, useEngine } from './support';

const { engine } = useEngine();
const EMAIL = 'noor@example.com';
const PROMPT = `Write to ${EMAIL}`;

const tokenIn = (messages) => /tok_email_[a-z2-7]{12}/.exec(JSON.stringify(messages))![0];
const saying = (text = 'Done') => new ScriptedModel(() => new AIMessage(text));
const guarded = (model, use, options: HostOptions = {}) =>
	withModel<AIMessage>(engine, model, use, { guard: modelGuard(), ...options });
const ask = (model, input, options?: HostOptions) =>
	guarded(model, (guard) => guard.invoke(input), options);

async function collect(stream) {
	const pieces = [];
	for await (const piece of await stream) pieces.push(piece);
	return pieces.reduce((whole, piece) => whole.concat(piece));
}

test('no copy that LangChain keeps of a message takes a value to the model', async () => {
	const args = { to: EMAIL };
	const json = JSON.stringify(args);
	const thinking = { type: 'thinking', thinking: 'Let me see', signature: 'signed' };
	const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
	const model = saying();
	await ask(model, [
		new SystemMessage(`The key is ${fakeKey()}`),
		new HumanMessage({ content: [{ type: 'text', text: PROMPT }, image] }),
		new AIMessage({
			content: [
				thinking,
				{ type: 'text', text: PROMPT },
				{ type: 'tool_use', id: 'a', name: 'find', input: '', index: 2 },
				{ type: 'input_json_delta', input: json, index: 2 },
				{ type: 'functionCall', functionCall: { name: 'find', args } },
			],
			tool_calls: [{ id: 'a', name: 'find', args }],
			invalid_tool_calls: [{ id: 'x', name: 'find', args: json.slice(1) }],
			additional_kwargs: {
				tool_calls: [{ id: 'a', type: 'function', function: { name: 'find', arguments: json } }],
				function_call: { name: 'find', arguments: json },
				parsed: args,
				signatures: ['signed'],
			},
			response_metadata: { output: [{ type: 'function_call', arguments: json }] },
		}),
		new ToolMessage({ tool_call_id: 'a', content: [{ owner: EMAIL }] as never }),
		new AIMessage({
			content: [thinking, { type: 'tool_use', id: 'b', name: 'find', input: args }],
		}),
		new ToolMessage({ tool_call_id: 'b', content: json }),
		new AIMessageChunk({
			content: '',
			tool_call_chunks: [{ id: 'c', name: 'find', args: json }],
			additional_kwargs: { tool_calls: [{ id: 'c', name: 'find', args }] as never },
		}),
	]);

	const [sent] = model.received;
	const everything = inspect(
		sent.map((message) => ({ ...message })),
		{ depth: null, maxStringLength: null },
	);
	expect(everything).not.toContain(EMAIL);
	expect(everything).not.toContain(fakeKey());
	const masked = { to: tokenIn(sent) };
	expect(sent[1].content[1]).toEqual(image);
	expect(sent[2]).toMatchObject({
		content: [thinking, { text: `Write to ${masked.to}` }],
		tool_calls: [{ id: 'a', args: masked }],
		additional_kwargs: {
			signatures: ['signed'],
			tool_calls: [{ function: { arguments: JSON.stringify(masked) } }],
		},
	});
	expect(sent[3]).toMatchObject({ tool_call_id: 'a', content: [{ owner: masked.to }] });
	expect(sent[4]).toMatchObject({ content: [thinking], tool_calls: [{ id: 'b', args: masked }] });
	expect(sent[6].additional_kwargs.tool_calls).toMatchObject([{ id: 'c', args: masked }]);
});

test('a blocked or unreadable call is left in no copy that an agent would fall back on', async () => {
	const call = (id: string, text: string) => ({
		id,
		type: 'function' as const,
		function: { name: 'shell', arguments: text },
	});
	const calls = [call('a', '{"command":"rm -rf /"}'), call('b', '{"command": rm')];
	const model = new ScriptedModel(
		() => new AIMessage({ content: 'Sure.', additional_kwargs: { tool_calls: calls } }),
	);
	jest.spyOn(console, 'warn').mockImplementationOnce(() => {});
	const reply = await ask(model, 'Tidy up');
	expect(reply.text).toMatch(/^Sure\.\n\n.*shell was not run.*\n.*could not be read/);
	expect([reply.tool_calls, reply.invalid_tool_calls]).toEqual([[], []]);
	expect(reply.additional_kwargs).toEqual({});
});

test('however a stream splits its text, as plain pieces or in blocks, the values come back', async () => {
	let answer;
	const model = new ScriptedModel((messages) => answer(tokenIn(messages)));
	const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
	await guarded(
		model,
		async (guard) =>
			await fc.assert(
				fc.property(sizes, fc.boolean(), async (lengths, inBlocks) => {
					answer = (word: string) =>
						[`To ${word}, not tok`, `${word.toUpperCase()} t`].flatMap((whole, index) => {
							const pieces = [];
							for (let at = 0; at < whole.length;) {
								const text = whole.slice(at, (at += lengths[pieces.length % lengths.length]));
								const content = inBlocks ? [{ type: 'text', index, text }] : text;
								pieces.push(new AIMessageChunk({ content }));
							}
							return pieces;
						});
					const texts = [`To ${EMAIL}, not tok`, `${EMAIL} t`];
					expect((await collect(guard.stream(PROMPT))).content).toEqual(
						inBlocks ? texts.map((text, index) => ({ type: 'text', index, text })) : texts.join(''),
					);
				}),
				{ seed: 5, numRuns: 40 },
			),
	);
});

test('a token of another conversation is not restored, in text or in a call', async () => {
	const first = saying();
	await ask(first, PROMPT, { items: [{ sessionId: 'one' }] });
	const foreign = tokenIn(first.received);
	const model = new ScriptedModel(
		() =>
			new AIMessage({
				content: foreign,
				tool_calls: [{ id: 'a', name: 'find', args: { foreign } }],
			}),
	);
	const reply = await ask(model, 'Hello', { items: [{ sessionId: 'two' }] });
	expect(reply.text).toMatch(new RegExp(`^${foreign}\n\n.*was not run`));
	expect(reply.tool_calls).toEqual([]);
});

test('a bare password in a remembered call is masked in a later execution', async () => {
	const model = new ScriptedModel((messages) => {
		const login = /tok_secret_\w+/.exec(JSON.stringify(messages))?.[0];
		return new AIMessage({ content: '', tool_calls: [{ id: 'a', name: 'open', args: { login } }] });
	});
	const { tool_calls: calls } = await ask(model, 'Use DB_PASSWORD=plum7tree42');
	expect(calls[0].args).toEqual({ login: 'plum7tree42' });

	const remembered = new AIMessage({ content: '', tool_calls: calls });
	const result = new ToolMessage({ tool_call_id: 'a', content: 'Opened with plum7tree42' });
	const again = await ask(model, [remembered, result, new HumanMessage('Again')]);
	expect(JSON.stringify(model.received)).not.toContain('plum7tree42');
	expect(again.tool_calls[0].args).toEqual(calls[0].args);
});

test('tokens follow the Token Scope, else the session that all items share', async () => {
	const tokenFor = async (items: object[], options = {}) => {
		const model = saying();
		await ask(model, PROMPT, { items, guard: modelGuard(options) });
		return tokenIn(model.received);
	};
	const [a, b] = [{ sessionId: 'a' }, { sessionId: 'b' }];
	const ofA = await tokenFor([a]);
	expect(await tokenFor([a, a])).toBe(ofA);
	expect(await tokenFor([{ ...b, chat: 'a' }], { tokenScope: '={{ $json.chat }}' })).toBe(ofA);
	expect(await tokenFor([a, b])).not.toBe(ofA);
});

test('names stay unless they are asked for', async () => {
	const model = saying();
	const prompt = `My name is Maria Schneider, ${EMAIL}`;
	await ask(model, prompt);
	await ask(model, prompt, { guard: modelGuard({ mask: 'all' }) });
	expect(model.received.map(([{ text }]) => text.slice('My name is '.length).split(', '))).toEqual([
		['Maria Schneider', token('email')],
		[token('person'), token('email')],
	]);
});

test("LangChain's own structured output gets its values back", async () => {
	const model = new ScriptedModel((messages) => {
		const call = { id: 'a', name: 'extract', args: { to: tokenIn(messages) } };
		return new AIMessage({ content: '', tool_calls: [call] });
	});
	const schema = { type: 'object', properties: { to: { type: 'string' } } };
	const answer = await guarded(model, (guard) => guard.withStructuredOutput(schema).invoke(PROMPT));
	expect(answer).toEqual({ to: EMAIL });
});

test('a conversation of 200 KB that grows by one message has only that one judged', async () => {
	const { firewall, url, key } = await newServer();
	const options = { credential: { baseUrl: url, apiKey: key }, items: [{ sessionId: 'long' }] };
	const history = Array.from({ length: 100 }, (_, index) => {
		const text = `Order ${index} is for ${EMAIL}. ${'The parcel left this morning. '.repeat(68)}`;
		return index % 2 ? new AIMessage(text) : new HumanMessage(text);
	});
	const model = saying();
	await ask(model, history, options);
	const judge = jest.spyOn(firewall, 'judge');
	await ask(model, [...history, new HumanMessage(PROMPT)], options);

	expect(judge.mock.calls.flatMap(([events]) => events)).toMatchObject([
		{ text: PROMPT, surface: 'model-guard' },
	]);
	expect(model.received[1].slice(0, -1)).toEqual(model.received[0]);
	expect(JSON.stringify(model.received)).not.toContain(EMAIL);
});

describe('nothing is sent, and the cause is named', () => {
	async function expectRefusal(cause: RegExp, options: HostOptions, input: unknown = PROMPT) {
		const model = saying();
		await expect(ask(model, input, options)).rejects.toThrow(cause);
		const streamed = guarded(model, (guard) => collect(guard.stream(input)), options);
		await expect(streamed).rejects.toThrow(cause);
		expect(model.received).toEqual([]);
	}

	test('for an injected prompt', () => expectRefusal(/not sent.*instruction/i, {}, INJECTION));

	test('for a policy that does not validate', () =>
		expectRefusal(/policy/i, { credential: { policy: 'mode: sometimes' } }));

	test('for an expression that gives nothing', () =>
		expectRefusal(/"Token Scope"/, { guard: modelGuard({ tokenScope: '={{ $json.none }}' }) }));

	test('for a server that is down', async () => {
		const baseUrl = `http://127.0.0.1:${await freePort()}`;
		await expectRefusal(new RegExp(`not sent.*${baseUrl}`), {
			credential: { baseUrl, apiKey: 'ws_key' },
		});
	});

	test('for a wrong key, and for a suspended agent whose prompt passed before', async () => {
		const { firewall, url, key } = await newServer();
		await expectRefusal(/key/, { credential: { baseUrl: url, apiKey: 'ws_wrong' } });
		const options = { credential: { baseUrl: url, apiKey: key }, items: [{ sessionId: 'a' }] };
		await ask(saying(), PROMPT, options);
		await firewall.agents.setSuspended('n8n', true, 'test');
		await expectRefusal(/suspended/, options);
	});

	test('for an agent that is suspended while a gated tool runs', async () => {
		const { firewall, url, key } = await newServer();
		const calls = [{ id: 'a', name: 'find', args: {} }];
		const model = new ScriptedModel(() => new AIMessage({ content: '', tool_calls: calls }));
		const use = async (guard) => {
			const bound = guard.bindTools([
				{ name: 'find', metadata: gatedMetadata({ isModel: false }) },
			]);
			const reply = await bound.invoke(PROMPT);
			await firewall.agents.setSuspended('n8n', true, 'test');
			const result = new ToolMessage({ tool_call_id: 'a', content: 'Found' });
			return await bound.invoke([new HumanMessage(PROMPT), reply, result]);
		};
		const credential = { baseUrl: url, apiKey: key };
		await expect(guarded(model, use, { credential })).rejects.toThrow('suspended');
		expect(model.received).toHaveLength(1);
	});

	test('for a prompt whose review does not come in time', () => {
		const policy = 'rules: [{ id: all, on: [prompt], when: "true", action: review }]';
		const guard = modelGuard({ waitSeconds: 0 });
		return expectRefusal(/none came within the Review Wait/, { guard, credential: { policy } });
	});

	test('for a model that only completes text', async () => {
		const completions = { lc_namespace: ['langchain', 'llms'] };
		await expect(ask(completions, PROMPT)).rejects.toThrow('needs a chat model');
	});
});
