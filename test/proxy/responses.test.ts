import type { Wire } from '../support/models';
import { namedFrame } from '../support/models/turn';
import { ALLOWED, BLOCKED, SECRET, tokenIn, useRig } from './support/rig';
import { openAi } from './support/sdks';

const rig = useRig();
const RM = 'rm -rf /';

describe.each([false, true])('streamed: %s', (streamed) => {
	const create = (request: Wire): Promise<Wire> => {
		const { responses } = openAi(rig.access);
		const body = { model: 'gpt-mock', ...request };
		return streamed ? responses.stream(body).finalResponse() : responses.create(body);
	};

	/** With `eventless`, only the last event holds the items. */
	const answerWith = (output: Wire[], eventless = false) => {
		const response = { id: 'resp_1', object: 'response', output };
		const events = [
			{ type: 'response.created', response: { ...response, output: [] } },
			...(eventless ? [] : output).flatMap((item, index) =>
				['added', 'done'].map((step) => ({
					type: `response.output_item.${step}`,
					output_index: index,
					item,
				})),
			),
			{ type: 'response.completed', response },
		];
		const body = streamed ? events.map(namedFrame).join('') : JSON.stringify(response);
		rig.model.script([{ deliver: (_, reply) => void reply.end(body) }]);
	};

	it.each([
		{ type: 'custom_tool_call', name: 'shell', input: RM },
		{ type: 'local_shell_call', action: { type: 'exec', command: ['bash', '-c', RM], env: {} } },
		{ type: 'shell_call', action: { commands: ['ls', RM] } },
		{
			type: 'apply_patch_call',
			operation: { type: 'update_file', path: '~/.ssh/authorized_keys', diff: '+key' },
		},
		{ type: 'mcp_approval_request', name: 'Bash', arguments: JSON.stringify({ command: RM }) },
		{ type: 'teleport_call' },
	])('stops a harmful or unknown $type', async (item) => {
		answerWith([{ id: 'a', call_id: 'b', ...item }]);
		expect((await create({ input: 'Go' })).output).toMatchObject([
			{ type: 'message', content: [{ text: expect.stringContaining('was not run') }] },
		]);
	});

	it('passes hosted tools and harmless calls of other types', async () => {
		const output = [
			{ id: 'a', type: 'web_search_call', status: 'completed' },
			{ id: 'b', call_id: 'b', type: 'shell_call', action: { commands: ['ls'] } },
			{ id: 'c', call_id: 'c', type: 'custom_tool_call', name: 'note', input: 'Buy milk' },
		];
		answerWith(output);
		expect((await create({ input: 'Go' })).output).toEqual(output);
		expect(await rig.steps()).toEqual(['prompt allow', 'tool_call allow', 'tool_call allow']);
	});

	it('judges a call that only the last event holds', async () => {
		answerWith([{ id: 'a', type: 'shell_call', action: { commands: [RM] } }], true);
		expect((await create({ input: 'Go' })).output).toMatchObject([{ type: 'message' }]);
	});

	it.each([
		[[BLOCKED], ['user', 'message']],
		[
			[BLOCKED, ALLOWED],
			['user', 'reasoning', 'message', 'function_call'],
		],
	])(
		'takes its own id out of a replayed refusal, with reasoning that led to nothing (%#)',
		async (calls, kept) => {
			rig.model.script([{ thinking: 'Hm.', calls }, { text: 'Done.' }]);
			const user = { role: 'user', content: 'Go' };
			const { output } = await create({ input: [user] });
			await create({ input: [user, ...output] });
			const { input } = rig.model.requests[1].body;
			expect(input.map(({ type, role }: Wire) => type ?? role)).toEqual(kept);
			expect(input.find(({ type }: Wire) => type === 'message')).not.toHaveProperty('id');
		},
	);

	it('carries the session, the values and the withheld call over to previous_response_id', async () => {
		rig.model.script([{ calls: [{ ...BLOCKED, id: 'call_held' }] }]);
		const { id } = await create({ input: `Use ${SECRET}` });
		const token = tokenIn(rig.model.requests[0].raw);
		rig.model.script([{ text: `It was ${token}` }]);
		const { output } = await create({ previous_response_id: id, input: 'Which one?' });

		expect(output[0].content[0].text).toBe(`It was ${SECRET}`);
		expect(rig.model.requests[0].body.input).toEqual([
			{
				type: 'function_call_output',
				call_id: 'call_held',
				output: expect.stringContaining('was not run'),
			},
			{ role: 'user', content: 'Which one?' },
		]);
		expect(new Set((await rig.verdicts()).map(({ session }) => session)).size).toBe(1);
	});
});
