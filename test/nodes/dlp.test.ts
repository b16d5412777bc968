import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import {
	ABOVE_500,
	ALLOW,
	BLOCK,
	detokenize,
	FILE,
	guard,
	inspect,
	items,
	REVIEW,
	set,
	start,
	token,
	tokenize,
	useEngine,
	withoutReports,
	workflow,
} from './support';

const { engine, run } = useEngine();
const EMAIL = 'noor@example.com';

const tokenized = async (row: object, parameters = {}) =>
	withoutReports((await run([tokenize(parameters)], items(row))).json('Tokenize')[0]);

test('keeps structure, types and files, there and back', async () => {
	const row = { card: 4111111111111111, qty: 2, to: [{ email: EMAIL }], paid: true, note: null };
	const result = await run([tokenize(), detokenize()], [{ json: row, binary: FILE }]);
	expect(result.json('Tokenize')[0]).toMatchObject({
		...row,
		card: token('credit_card'),
		to: [{ email: token('email') }],
		_a2aDlp: { operation: 'tokenize', success: true, masked: { credit_card: 1, email: 1 } },
	});
	const [{ json, binary }] = result.items('Detokenize');
	expect(withoutReports(json)).toEqual(row);
	expect(json._a2aDlp).toEqual({ operation: 'detokenize', success: true, restored: 2 });
	expect(binary).toEqual(FILE);
});

test('any JSON comes back as it was, and tokenizing twice changes nothing more', async () => {
	const sensitive = fc.oneof(
		fc.emailAddress(),
		fc.constantFrom('+44 20 7946 0958', 4111111111111111),
	);
	const sentence = fc
		.tuple(fc.string({ unit: 'grapheme' }), sensitive, fc.string())
		.map((parts) => parts.join(' '));
	const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), sensitive, sentence, fc.array(sentence));
	const rows = JSON.parse(
		JSON.stringify(await fc.sample(fc.dictionary(fc.string(), value), { seed: 7, numRuns: 300 })),
	);

	const result = await run(
		[tokenize(), tokenize({}, { name: 'Again' }), detokenize()],
		items(...rows),
	);
	const output = (node: string) => result.json(node).map(withoutReports);
	expect(output('Detokenize')).toEqual(rows);
	expect(output('Again')).toEqual(output('Tokenize'));
	expect(output('Tokenize')).not.toEqual(rows);
});

test('values that are not plain JSON are read as they would be sent', async () => {
	const row = { at: new Date(0), gone: undefined, to: { toJSON: () => EMAIL } };
	expect(JSON.parse(JSON.stringify(await tokenized(row)))).toEqual({
		at: '1970-01-01T00:00:00.000Z',
		to: token('email'),
	});
});

describe('choosing what to tokenize', () => {
	const row = { subject: EMAIL, customer: { id: 'C-17', phone: '+44 20 7946 0958' } };

	test('a text goes to the output field', async () => {
		const text = '={{ $json.customer.phone }}';
		expect(await tokenized(row, { text, outputField: 'safe' })).toEqual({
			...row,
			safe: token('phone'),
		});
		expect(await tokenized(row, { text, outputField: 'customer.phone' })).toEqual({
			...row,
			customer: { id: 'C-17', phone: token('phone') },
		});
	});

	test('with the default output field, the source of the text does not stay raw', async () => {
		expect(await tokenized(row, { text: '={{ $json.subject }}' })).toEqual({
			...row,
			subject: token('email'),
			text: token('email'),
		});
	});

	test.each(['customer.phone', ' Customer.Phone ,, ', 'other; customer', '={{ ["customer"] }}'])(
		'the fields %j',
		async (fields) => {
			expect(await tokenized(row, { fields })).toEqual({
				subject: EMAIL,
				customer: { id: 'C-17', phone: token('phone') },
			});
		},
	);

	test('entity types, and fields that are always tokenized', async () => {
		const options = { entityTypes: ['email'], alwaysFields: 'customer.id' };
		expect(await tokenized(row, { options })).toEqual({
			subject: token('email'),
			customer: { id: token('\\w+'), phone: '+44 20 7946 0958' },
		});
	});

	test.each([
		{ fields: 'subjcet' },
		{ fields: 'subject', text: 'hello' },
		{ text: '={{ $json.subjcet }}' },
	])('%j is blocked rather than left raw', async (parameters) => {
		const result = await run([tokenize(parameters)], items(row));
		expect(result.json('Tokenize', BLOCK).map(withoutReports)).toEqual([{}]);
	});
});

describe('token scopes', () => {
	const restore = (row: object, parameters = {}) => run([detokenize(parameters)], items(row));

	test('a token pasted in from another execution is named, and not restored', async () => {
		const { text } = await tokenized({ text: EMAIL });
		const result = await run([tokenize(), detokenize()], items({ text, own: 'lucia@example.net' }));
		const [blocked] = result.json('Detokenize', BLOCK);
		expect(blocked._a2aDlp).toMatchObject({ success: false, unresolved: [text] });
		expect(JSON.stringify(blocked)).not.toContain('@example');
	});

	test("a chat's memory spans executions, and no other chat", async () => {
		const { text } = await tokenized({ sessionId: 'chat-1', text: EMAIL });
		// Like an AI Agent, this keeps no sessionId, and recalls a token from an earlier turn.
		const nodes = [tokenize(), set('Agent', { output: `Your address is ${text}` }), detokenize()];
		const nextTurn = await run(nodes, items({ sessionId: 'chat-1', text: 'What is my address?' }));
		expect(nextTurn.json('Detokenize')[0].output).toBe(`Your address is ${EMAIL}`);
		const otherChat = await run(nodes, items({ sessionId: 'chat-2', text: 'And mine?' }));
		expect(otherChat.json('Detokenize', BLOCK)).toHaveLength(1);
	});

	test('Token Scope shares tokens between workflows', async () => {
		const options = { tokenScope: 'case-7' };
		const row = await tokenized({ text: EMAIL }, { options });
		expect((await restore(row, { options })).json('Detokenize')[0].text).toBe(EMAIL);
		expect((await restore(row)).json('Detokenize', BLOCK)).toHaveLength(1);
	});

	test("executions that run at once never get each other's values", async () => {
		const emails = Array.from({ length: 10 }, (_, index) => `user${index}@example.com`);
		const runs = await Promise.all(
			emails.map((email) => run([tokenize(), detokenize()], items({ email }))),
		);
		expect(runs.map((each) => each.json('Detokenize')[0].email)).toEqual(emails);
	});

	test("the editor's Execute step restores what an earlier step tokenized", async () => {
		const earlier = await run([tokenize()], items({ text: EMAIL }), { mode: 'manual' });
		const step = await engine.runStep(
			earlier,
			workflow([start(), tokenize(), detokenize()]),
			'Detokenize',
		);
		expect(step.json('Detokenize')[0].text).toBe(EMAIL);
	});

	test('a sessionId that is personal data works, and reaches no file', async () => {
		const home = engine.useNewHome();
		const row = { sessionId: EMAIL, text: 'Call +44 20 7946 0958', amount: 1 };
		const result = await run([inspect(), tokenize(), detokenize()], items(row));
		expect(withoutReports(result.json('Detokenize')[0])).toEqual(row);
		const held = await run([guard({ reviewWhen: ABOVE_500 })], items({ ...row, amount: 900 }));
		expect(held.json('Guard', REVIEW)).toHaveLength(1);
		for (const file of readdirSync(home)) {
			expect(readFileSync(join(home, file), 'latin1').includes(EMAIL)).toBe(false);
		}
	});
});

test('policy can block by purpose, and the item keeps its tokens', async () => {
	const policy =
		'rules:\n  - id: no-ads\n    on: detokenize\n    when: purpose == "ads"\n    action: block';
	const nodes = [tokenize(), detokenize({ purpose: '={{ $json.why }}' })];
	const input = items({ to: EMAIL, why: 'ads' }, { to: EMAIL, why: 'reply' }, { to: EMAIL });
	const result = await run(nodes, input, { credential: { policy } });
	expect(result.json('Detokenize', ALLOW)).toMatchObject([{ to: EMAIL, why: 'reply' }]);
	expect(result.json('Detokenize', BLOCK)).toMatchObject([
		{ to: token('email'), why: 'ads' },
		{ to: token('email'), _a2aFirewall: { reason: expect.stringContaining('"Purpose"') } },
	]);
});
