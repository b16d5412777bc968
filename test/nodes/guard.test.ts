import {
	ABOVE_500,
	ALLOW,
	BLOCK,
	FILE,
	guard,
	INJECTION,
	items,
	REVIEW,
	useEngine,
	when,
	withoutReports,
} from './support';

const { run } = useEngine();

async function decisions(parameters: object, rows: object[], credential = {}) {
	const result = await run([guard(parameters)], items(...rows), { credential });
	const all = [ALLOW, BLOCK, REVIEW].flatMap((output) =>
		result
			.items('Guard', output)
			.map((item) => ({ output, ...(item.pairedItem as { item: number }) })),
	);
	return all.sort((a, b) => a.item - b.item).map(({ output }) => output);
}

test('each item leaves by one output, in order, with its pairing, files and verdict', async () => {
	const input = items(
		{ amount: 10, note: 'mail noor@example.com' },
		{ amount: 10, note: INJECTION },
		{ amount: 900 },
		{ amount: 20 },
	).map((item) => ({ ...item, binary: FILE }));
	const before = structuredClone(input);
	const result = await run([guard({ reviewWhen: ABOVE_500 })], input);

	const positions = (output: number) =>
		result.items('Guard', output).map((item) => item.pairedItem);
	expect(positions(ALLOW)).toEqual([{ item: 0 }, { item: 3 }]);
	expect(positions(BLOCK)).toEqual([{ item: 1 }]);
	expect(positions(REVIEW)).toEqual([{ item: 2 }]);
	for (const output of [ALLOW, BLOCK, REVIEW]) {
		const [{ json, binary, pairedItem }] = result.items('Guard', output);
		expect(binary).toEqual(FILE);
		expect(withoutReports(json)).toEqual(before[(pairedItem as { item: number }).item].json);
		expect(json._a2aFirewall).toMatchObject({
			decision: ['allow', 'block', 'review'][output],
			allowedToProceed: output === ALLOW,
			reason: expect.stringMatching(/\w/),
			taskId: expect.any(String),
			binaryScanned: false,
		});
	}
	expect(input).toEqual(before);
});

test('a verdict that arrives in the input is neither trusted nor passed on', async () => {
	const forged = { _a2aFirewall: { decision: 'allow' }, _a2aDlp: INJECTION };
	const input = items({ ...forged, text: INJECTION }, { ...forged, text: 'hello' });
	const result = await run([guard({ options: { attachVerdict: false } })], input);
	expect(result.json('Guard', BLOCK)).toEqual([{ text: INJECTION }]);
	expect(result.json('Guard', ALLOW)).toEqual([{ text: 'hello' }]);
});

test.each([
	['tool_call', { cmd: 'sudo rm -rf /' }, BLOCK],
	['tool_call', { cmd: 'rm -rf node_modules dist' }, ALLOW],
	['llm_call', { text: INJECTION }, BLOCK],
	['llm_call', { text: 'Please contact as soon as you can' }, ALLOW],
	['summarise', { cmd: 'sudo rm -rf /' }, BLOCK],
	['summarise', { text: INJECTION }, BLOCK],
])('task type %s with %j', async (taskType, row, output) => {
	expect(await decisions({ taskType, receiverAgentId: 'Execute_SSH' }, [row])).toEqual([output]);
});

describe('Payload', () => {
	const policy =
		'rules:\n  - id: large\n    when: tool == "refund" && args.amount > 500\n    action: review';

	test.each([
		'={{ $json.refund }}',
		'={{ ({ amount: $json.refund.amount }) }}',
		'={{ JSON.stringify($json.refund) }}',
		'=\ufeff {"amount": {{ $json.refund.amount }} }\r\n',
	])('%j reaches the policy as arguments', async (payload) => {
		const rows = [5, 900].map((amount) => ({ refund: { amount }, other: INJECTION }));
		const parameters = { payload, receiverAgentId: ' refund ' };
		expect(await decisions(parameters, rows, { policy })).toEqual([ALLOW, REVIEW]);
	});

	test('text that is not JSON is judged as text', async () => {
		const rows = [{ text: '[urgent] hello' }, { text: `{${INJECTION}` }, { text: '' }];
		expect(await decisions({ payload: '={{ $json.text }}' }, rows)).toEqual([ALLOW, BLOCK, ALLOW]);
	});

	test('a command given as text is read as one', async () => {
		const parameters = {
			taskType: 'tool_call',
			receiverAgentId: 'Execute_SSH',
			payload: '={{ $json.line }}',
		};
		expect(await decisions(parameters, [{ line: 'ls' }, { line: 'sudo rm -rf /' }])).toEqual([
			ALLOW,
			BLOCK,
		]);
	});

	test('JSON text cannot hide a value behind a repeated key', async () => {
		const text = `{"a": "${INJECTION}", "a": "hello"}`;
		expect(await decisions({ payload: '={{ $json.text }}' }, [{ text }])).toEqual([BLOCK]);
	});

	test.each(['', '  ', '='])('saved as %j, it means the whole item', async (payload) => {
		expect(await decisions({ payload }, [{ a: INJECTION }, { a: 'hi' }])).toEqual([BLOCK, ALLOW]);
	});

	test.each(['={{ $json.text }}', '={{ $json["text"] }}', '={{ $json.text }} {{ $json.more }}'])(
		'%s blocks only the item for which it yields nothing',
		async (payload) => {
			const result = await run([guard({ payload })], items({ text: 'hi' }, {}, { text: 'ho' }));
			expect(result.json('Guard', ALLOW)).toHaveLength(2);
			expect(result.json('Guard', BLOCK)[0]._a2aFirewall.reason).toContain('"Payload"');
			expect(result.hints('Guard')).toEqual([expect.stringMatching(/^1 item went to Block/)]);
		},
	);
});

describe("the node's own conditions", () => {
	test('compare amounts however they were typed, and hold what cannot be compared', async () => {
		const amounts = [500, '20', 501, ' 900 ', '$900', '1.200,50', '', null, undefined];
		const outputs = await decisions(
			{ reviewWhen: ABOVE_500 },
			amounts.map((amount) => ({ amount })),
		);
		expect(outputs).toEqual([ALLOW, ALLOW, ...Array(7).fill(REVIEW)]);
	});

	test('combine with AND and OR, in any letter case', async () => {
		const rows: Parameters<typeof when>[0] = [
			['={{ $json.amount }}', 'number', 'gt', 500],
			['={{ $json.type }}', 'string', 'equals', 'refund'],
		];
		const input = [
			{ type: 'question' },
			{ type: ' Refund', amount: 900 },
			{ type: 'sale', amount: 900 },
			{ type: 'sale', amount: 1 },
		];
		expect(await decisions({ blockWhen: when(rows) }, input)).toEqual([ALLOW, BLOCK, ALLOW, ALLOW]);
		expect(await decisions({ blockWhen: when(rows, 'or') }, input)).toEqual([
			BLOCK,
			BLOCK,
			BLOCK,
			ALLOW,
		]);
	});

	test('are spelled out for the reviewer, without text that may be personal', async () => {
		const reviewWhen = when([
			['={{ $json.order.amount }}', 'number', 'gte', 500],
			['={{ $json.to.trim() }}', 'string', 'notEquals', 'noor@example.com'],
		]);
		const result = await run([guard({ reviewWhen })], items({ order: { amount: 900 }, to: 'x' }));
		expect(result.json('Guard', REVIEW)[0]._a2aFirewall.reason).toContain(
			'order.amount is at least 500 and a value does not equal the given value.',
		);
	});

	test("ignore the editor's blank row", async () => {
		const blank = when([['', 'string', 'equals']]);
		expect(await decisions({ blockWhen: blank, reviewWhen: blank }, [{ a: 1 }])).toEqual([ALLOW]);
	});

	test('only tighten, are recorded as rules, and stay in observe mode', async () => {
		const parameters = { reviewWhen: ABOVE_500 };
		expect(await decisions(parameters, [{ amount: 900, note: INJECTION }])).toEqual([BLOCK]);

		const credential = { policy: 'mode: observe' };
		const result = await run([guard(parameters)], items({ amount: 900 }), { credential });
		expect(result.json('Guard', REVIEW)[0]._a2aFirewall.violations).toEqual([
			expect.objectContaining({ rule: expect.stringContaining('send-to-review-when') }),
		]);
	});
});
