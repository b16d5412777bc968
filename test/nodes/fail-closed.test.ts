import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INode } from 'n8n-workflow';
import type { RunOptions } from '../../scripts/engine/engine';
import { newFirewall } from '../support/firewall';
import {
	ALLOW,
	BLOCK,
	detokenize,
	FILE,
	guard,
	INJECTION,
	inspect,
	items,
	tokenize,
	useEngine,
	withoutReports,
} from './support';

const { engine, run } = useEngine();
afterEach(() => void delete process.env.EXECUTIONS_MODE);

const RAW = { text: 'mail noor@example.com' };
const BROKEN = '={{ $("No such node").item.json.text }}';

interface Failure extends RunOptions {
	says: RegExp;
	parameters?: object;
	settings?: Partial<INode>;
	prepare?: () => void;
}

const FAILURES: Record<string, Failure> = {
	'the store is unwritable': {
		says: /folder|store/i,
		prepare() {
			const file = join(engine.useNewHome(), 'file');
			writeFileSync(file, '');
			process.env.A2A_FIREWALL_HOME = join(file, 'home');
		},
	},
	'the credential is missing': { says: /credential/, settings: { credentials: {} } },
	'the policy is invalid': { says: /policy/i, credential: { policy: 'mode: sometimes' } },
	'a key has no URL': { says: /URL/, credential: { apiKey: 'some-key' } },
	'an expression fails': {
		says: /expression in "\w+" failed/,
		parameters: { payload: BROKEN, content: BROKEN, text: BROKEN },
	},
	'workers would not share the store': {
		says: /queue mode/,
		prepare() {
			process.env.EXECUTIONS_MODE = 'queue';
			delete process.env.A2A_FIREWALL_HOME;
		},
	},
};

describe.each(Object.entries(FAILURES))('when %s', (_, failure) => {
	test.each([
		['Guard', guard, RAW],
		['Inspect', inspect, {}],
		['Tokenize', tokenize, {}],
		['Detokenize', detokenize, RAW],
	])('%s blocks, whatever its settings', async (name, build, kept) => {
		failure.prepare?.();
		const parameters = {
			...failure.parameters,
			options: { onError: 'open', attachVerdict: false },
		};
		for (const onError of [
			'stopWorkflow',
			'continueRegularOutput',
			'continueErrorOutput',
		] as const) {
			const node = build(parameters, { onError, alwaysOutputData: true, ...failure.settings });
			const result = await run([node], [{ json: RAW, binary: FILE }], failure);

			expect(result.items(name, ALLOW)).toEqual([]);
			const [{ json, binary, pairedItem }, ...others] = result.items(name, BLOCK);
			expect(others).toEqual([]);
			expect(withoutReports(json)).toEqual(kept);
			expect(binary).toEqual(kept === RAW ? FILE : undefined);
			expect(pairedItem).toEqual({ item: 0 });
			expect(json._a2aFirewall).toMatchObject({ error: expect.stringMatching(failure.says) });
			expect(result.hints(name)).toEqual([expect.stringMatching(failure.says)]);
		}
	});
});

test('queue mode works with a folder that the workers share', async () => {
	process.env.EXECUTIONS_MODE = 'queue';
	expect((await run([guard()], items(RAW))).json('Guard', ALLOW)).toHaveLength(1);
});

test('Always Output Data puts nothing on Allow when every item is blocked', async () => {
	const result = await run([guard({}, { alwaysOutputData: true })], items({ text: INJECTION }));
	expect(result.items('Guard', ALLOW)).toEqual([]);
});

test('an item that is too large, too deep or circular does not affect the others', async () => {
	const deep = Array.from({ length: 150 }).reduce((inner) => ({ inner }), {}) as object;
	const circular: Record<string, unknown> = {};
	circular.self = circular;
	const input = items(RAW, { text: 'a '.repeat(9_000_000) }, deep, circular, RAW);
	const result = await run([tokenize()], input);
	expect(result.json('Tokenize', ALLOW)).toHaveLength(2);
	expect(result.json('Tokenize', BLOCK).map(({ _a2aFirewall }) => _a2aFirewall.reason)).toEqual(
		[/16 MB/, /100 levels/, /100 levels/].map((words) => expect.stringMatching(words)),
	);
});

test("a failed expression's message does not quote the item", async () => {
	const result = await run([tokenize({ text: '={{ $json.text.toDateTime() }}' })], items(RAW));
	expect(result.json('Tokenize', BLOCK)).toHaveLength(1);
	expect(JSON.stringify(result.runs('Tokenize'))).not.toContain('noor');
});

test.each([
	['Guard', guard({ payload: BROKEN }), /"Payload" failed/],
	['Inspect', inspect({ content: '={{ $json.missing }}' }), /"Content" gives nothing/],
	['Tokenize', tokenize({ options: { tokenScope: BROKEN } }), /"Token Scope" failed/],
	['Detokenize', detokenize({ purpose: BROKEN }), /"Purpose" failed/],
])('an item that %s blocks for a parameter is in the trail', async (name, node, says) => {
	const home = engine.useNewHome();
	const [{ _a2aFirewall }] = (await run([node], items(RAW))).json(name, BLOCK);
	const records = await (await newFirewall(undefined, home)).trail.list();
	expect(records).toMatchObject([
		{
			task: _a2aFirewall.taskId,
			decision: 'block',
			tool: name,
			rule: 'node-parameter',
			detail: { reason: expect.stringMatching(says) },
		},
	]);
	expect(JSON.stringify(records)).not.toContain('noor');
});

test('a record says whether its session was one execution', async () => {
	const home = engine.useNewHome();
	await run([guard()], items({ text: INJECTION }, { text: INJECTION, sessionId: 'chat' }));
	await run([guard({ options: { rootTaskId: 'ticket-1' } })], items({ text: INJECTION }));
	const records = await (await newFirewall(undefined, home)).trail.list({ after: 0 });
	expect(records.map(({ detail }) => detail.singleRun)).toEqual([true, undefined, undefined]);
});
