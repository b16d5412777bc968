import { SendMessageRequest, StreamResponse } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';

import type { Turn, Wire } from '../support/models';
import { dataFrame } from '../support/models/turn';
import { INJECTION, SECRET, tokenIn, useRig } from './support/rig';

const rig = useRig();
const ids = { taskId: 't1', contextId: 'c1' };
const requestOf = (parts: object[]) =>
	SendMessageRequest.fromJSON({ message: { messageId: 'm1', role: 'ROLE_USER', parts } });
const agentMessage = (parts: object[]) => ({
	message: { messageId: 'm2', role: 'ROLE_AGENT', parts, ...ids },
});

/** The remote agent: it answers with these results, as a stream if there are several. */
function answerWith(resultsFor: (token: string) => object[]) {
	const card = {
		name: 'Remote',
		capabilities: { streaming: true },
		supportedInterfaces: [
			{ url: `${rig.model.url}/agent/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
		],
	};
	rig.model.script(({ raw, body }): Turn => {
		if (!raw) return { raw: { status: 200, body: card } };
		const replies = resultsFor(tokenIn(raw)).map((result) => ({
			jsonrpc: '2.0',
			id: body.id,
			result,
		}));
		if (replies.length === 1) return { raw: { status: 200, body: replies[0] } };
		return {
			raw: {
				status: 200,
				body: replies.map(dataFrame).join(''),
				headers: { 'content-type': 'text/event-stream' },
			},
		};
	});
	return new ClientFactory().createFromUrl(rig.url);
}

beforeEach(() =>
	rig.start({ config: { keys: {}, upstreams: { a2a: { base_url: `${rig.model.url}/agent` } } } }),
);

it("leads the client to the proxy by the agent's card, masks its message and restores the answer", async () => {
	const client = await answerWith((token) => [
		agentMessage([{ text: `Got ${token}` }, { data: { token } }]),
	]);
	const reply: Wire = await client.sendMessage(
		requestOf([{ text: `Use ${SECRET}` }, { data: { key: SECRET } }]),
	);
	expect(reply.parts.map(({ content }: Wire) => content.value)).toEqual([
		`Got ${SECRET}`,
		{ token: SECRET },
	]);
	expect(rig.model.requests).toMatchObject([
		{ path: '/agent/rpc', raw: expect.not.stringContaining(SECRET) },
	]);
});

it('refuses an injected message as a JSON-RPC error', async () => {
	const client = await answerWith(() => []);
	await expect(client.sendMessage(requestOf([{ text: INJECTION }]))).rejects.toThrow(
		'was not sent',
	);
	expect(rig.model.requests).toEqual([]);
});

it('streams an artifact with a split token, and withholds an injected part', async () => {
	const chunk = (text: string, append: boolean) => ({
		artifactUpdate: { ...ids, append, artifact: { artifactId: 'a', parts: [{ text }] } },
	});
	const client = await answerWith((token) => [
		chunk(`Got ${token.slice(0, 9)}`, false),
		chunk(`${token.slice(9)}, that is it`, true),
		{
			statusUpdate: {
				...ids,
				status: { state: 'TASK_STATE_COMPLETED', ...agentMessage([{ text: INJECTION }]) },
			},
		},
	]);
	const events: Wire[] = [];
	for await (const event of client.sendMessageStream(requestOf([{ text: SECRET }])))
		events.push(StreamResponse.toJSON(event));

	const parts = events.flatMap(({ artifactUpdate }) => artifactUpdate?.artifact.parts ?? []);
	expect(parts.map(({ text }) => text).join('')).toBe(`Got ${SECRET}, that is it`);
	expect(events.at(-1).statusUpdate.status.message.parts[0].text).toContain('was withheld');
});

it('speaks version 0.3 too, and remembers a context', async () => {
	const send = async (text: string, contextId?: string) => {
		const message = { role: 'user', contextId, parts: [{ kind: 'text', text }] };
		return (
			await rig.post('/', { jsonrpc: '2.0', id: 1, method: 'message/send', params: { message } })
		).text();
	};
	let first: string;
	await answerWith((token) => [
		{ kind: 'task', ...ids, artifacts: [{ parts: [{ kind: 'text', text: (first ??= token) }] }] },
	]);
	expect(await send(SECRET)).toContain(SECRET);
	expect(await send('Again', 'c1')).toContain(SECRET);
	expect(await send('Again', 'other')).toContain(first);
});
