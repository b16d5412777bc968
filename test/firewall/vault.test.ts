import fc from 'fast-check';
import { purgeExpired } from '../../src/firewall/purge';
import { bytesIn, fakeKey, judgeOne, newFirewall, rulesOf } from '../support/firewall';

let firewall;
beforeAll(async () => {
	firewall = await newFirewall();
});
afterEach(() => jest.restoreAllMocks());

const tokenize = (content, more = {}) =>
	judgeOne(firewall, { kind: 'tokenize', scope: 'a', ...content, ...more });
const detokenize = (content, more = {}) =>
	judgeOne(firewall, { kind: 'detokenize', scope: 'a', purpose: 'test', ...content, ...more });
const token = (type) => expect.stringMatching(new RegExp(`^tok_${type}_[a-z2-7]{12}$`));

const SHORT_KEY = ['AK', 'IA', 'Q7ZR2LMX9VKD4TBW'].join('');

const sensitive = fc.constantFrom(
	'noor@example.com',
	'4111111111111111',
	'+44 20 7946 0958',
	'GB82 WEST 1234 5698 7654 32',
	'password=plum7tree42',
	'Dr. Ingrid Halvorsen',
	fakeKey(),
);
const filler = fc.oneof(
	fc.constantFrom(
		' ',
		'"',
		'\\',
		'{',
		'[',
		':',
		',',
		']',
		'\n',
		'tok_',
		'tok_a_',
		'_',
		'🎉',
		'\ud800',
	),
	fc.string({ unit: 'binary', maxLength: 4 }),
);
const text = fc
	.array(fc.oneof(sensitive, filler), { maxLength: 8 })
	.map((pieces) => pieces.join(''));
const { json } = fc.letrec((tie) => ({
	json: fc.oneof(
		{ maxDepth: 4 },
		fc.oneof(text, fc.constantFrom(null, true, 4111111111111111, -5, 0.5, 1234)),
		tie('json').map((value) => JSON.stringify(value)),
		fc.array(tie('json'), { maxLength: 3 }),
		fc
			.array(
				fc.tuple(
					fc.oneof(
						text,
						fc.constantFrom('password', 'name', 'pin', '__proto__', 'constructor', '7'),
					),
					tie('json'),
				),
				{ maxLength: 4 },
			)
			.map(Object.fromEntries),
	),
}));

test('detokenize undoes tokenize for any JSON value', async () => {
	await fc.assert(
		fc.property(json, fc.boolean(), async (args, always) => {
			const masked = await tokenize({ args }, { mask: { alwaysFields: always ? ['pin'] : [] } });
			const restored = await detokenize({ args: masked.args });
			expect(restored.reason).toBe('No rule stands against this.');
			expect(JSON.stringify(restored.args)).toBe(JSON.stringify(args));
		}),
		{ seed: 11, numRuns: 600 },
	);
});

test('tokenizing twice changes nothing more', async () => {
	const spaced = fc.array(sensitive, { maxLength: 4 }).map((pieces) => pieces.join(', '));
	await fc.assert(
		fc.property(
			fc.dictionary(fc.constantFrom('note', 'password', 'name', 'id'), spaced),
			async (args) => {
				const mask = { alwaysFields: ['id'] };
				const once = await tokenize({ args }, { mask });
				expect((await tokenize({ args: once.args }, { mask })).args).toEqual(once.args);
			},
		),
		{ seed: 12 },
	);
});

test('a number is tokenized and comes back as a number, also in JSON text', async () => {
	const args = { card: 4111111111111111, qty: 2 };
	expect((await tokenize({ args })).args).toEqual({ card: token('credit_card'), qty: 2 });
	const masked = await tokenize({ text: JSON.stringify(args) });
	expect(JSON.parse(masked.text)).toEqual({ card: token('credit_card'), qty: 2 });
	expect((await detokenize({ text: masked.text })).text).toBe(JSON.stringify(args));
});

test('no copy of a value stays, in keys and carried data either', async () => {
	const verdict = await tokenize({
		args: { password: 'plum7tree42', 'noor@example.com': 1 },
		carried: { log: ['tried plum7tree42 twice'] },
	});
	expect(JSON.stringify(verdict)).not.toMatch(/plum7tree42|noor@/);
	expect(verdict.carried.log[0]).toBe(`tried ${verdict.args.password} twice`);
});

test.each([
	['secrets', `bot:${fakeKey()}@git.example.com`, fakeKey()],
	['secrets', `Write to noor+${fakeKey()}@example.com today`, fakeKey()],
	['secrets', `${SHORT_KEY}@example.com`, SHORT_KEY],
	[['credit_card'], '4111111111111111@example.com', '4111111111111111'],
	[['ssn'], '536-22-1874@example.com', '536-22-1874'],
	[['credit_card'], 'Write to a.4111111111111111@example.com today', '4111111111111111'],
])('masking %j leaves no such value inside another: %s', async (types, text, value) => {
	const masked = await tokenize({ text }, { mask: { types } });
	expect(masked.text).not.toContain(value);
	expect((await detokenize({ text: masked.text })).text).toBe(text);
});

test('a secret inside an address counts as a secret that is sent out', async () => {
	const args = { to: 'noor@example.com', body: `bot:${fakeKey()}@git.example.com` };
	const verdict = await judgeOne(firewall, { kind: 'tool_call', tool: 'send_email', args });
	expect(verdict.decision).toBe('block');
	expect(verdict.findings).toContainEqual(expect.objectContaining({ type: 'secret' }));
});

test('the input is never changed', async () => {
	const args = Object.freeze({
		list: Object.freeze([Object.freeze({ mail: 'noor@example.com' })]),
	});
	expect((await tokenize({ args })).args.list[0].mail).toEqual(token('email'));
});

test('chosen fields, entity types and always-masked fields', async () => {
	const args = {
		a: [{ mail: 'noor@example.com' }],
		b: 'li@example.com +44 20 7946 0958',
		Ref: { id: 7 },
	};
	expect((await tokenize({ args }, { onlyFields: [' A.mail '] })).args).toEqual({
		...args,
		a: [{ mail: token('email') }],
	});
	expect((await tokenize({ args }, { mask: { types: ['phone'] } })).masked).toEqual({ phone: 1 });
	expect(
		(await tokenize({ args }, { mask: { types: [], alwaysFields: ['ref'] } })).args.Ref,
	).toEqual({ id: token('ref') });
	expect((await tokenize({ args }, { onlyFields: ['typo'] })).reason).toMatch(
		/None of the chosen fields/,
	);
	expect((await tokenize({ args }, { mask: { types: ['emial'] } })).decision).toBe('block');
});

test('a token is steady within its agent and scope, and restores only under that scope', async () => {
	const [first, again, otherScope, otherAgent] = await Promise.all(
		[{}, {}, { scope: 'b' }, { agent: 'x' }].map(
			async (more) => (await tokenize({ text: 'noor@example.com' }, more)).text,
		),
	);
	expect(again).toBe(first);
	expect(new Set([first, otherScope, otherAgent]).size).toBe(3);

	const pasted = await detokenize({ text: `${first} ${otherScope}` });
	expect(pasted).toMatchObject({ decision: 'block', unresolved: [otherScope] });
	expect(pasted.reason).toContain(otherScope);
	expect(JSON.stringify(pasted)).not.toContain('noor@');
	expect((await detokenize({ text: otherScope }, { otherScopes: ['b'] })).text).toBe(
		'noor@example.com',
	);
});

test("a damaged token is reported, and another system's is left alone", async () => {
	const { text } = await tokenize({ text: 'noor@example.com' });
	for (const damaged of [`${text.slice(0, -1)}0`, text.slice(0, -1)]) {
		expect(rulesOf(await detokenize({ text: damaged }))).toEqual(['unresolved-token']);
	}
	expect((await detokenize({ text: 'tok_visa_chargeDeclined' })).decision).toBe('allow');
});

test('tokens expire after 30 days, and are then purged', async () => {
	const own = await newFirewall();
	const { text } = await judgeOne(own, { kind: 'tokenize', text: 'noor@example.com' });
	const now = Date.now();
	for (const [days, decision] of [
		[29, 'allow'],
		[31, 'block'],
	]) {
		jest.spyOn(Date, 'now').mockReturnValue(now + days * 86_400_000);
		expect((await judgeOne(own, { kind: 'detokenize', purpose: 'test', text })).decision).toBe(
			decision,
		);
	}
	await purgeExpired(own.core);
	for (const table of ['vault', 'sheets'])
		expect(await own.core.store.read((db) => db.selectFrom(table).selectAll().execute())).toEqual(
			[],
		);
});

test('tokenizing a value again renews it', async () => {
	const own = await newFirewall();
	const now = Date.now();
	const onDay = (day, event) => {
		jest.spyOn(Date, 'now').mockReturnValue(now + day * 86_400_000);
		return purgeExpired(own.core).then(() => judgeOne(own, event));
	};
	const { text } = await onDay(0, { kind: 'tokenize', text: 'noor@example.com' });
	await onDay(20, { kind: 'tokenize', text: 'noor@example.com' });
	expect((await onDay(40, { kind: 'detokenize', purpose: 'test', text })).text).toBe(
		'noor@example.com',
	);
});

test('restoring needs a purpose and a workspace key', async () => {
	const { text } = await tokenize({ text: 'noor@example.com' });
	expect((await detokenize({ text }, { purpose: ' ' })).reason).toMatch(/needs a purpose/);
	const call = { kind: 'tool_call', restore: true, scope: 'a' };
	expect(
		(await judgeOne(firewall, { ...call, args: { to: text } }, { agent: 'x' })).reason,
	).toMatch(/workspace key/);
	expect((await judgeOne(firewall, { ...call, args: { to: 'x' } }, { agent: 'x' })).decision).toBe(
		'allow',
	);
});

test('values on the borders between slices of a long text are found whole', async () => {
	const text = Array.from({ length: 6000 }, (_, index) => `write to user${index}@example.com`).join(
		' ',
	);
	const masked = await tokenize({ text });
	expect(masked.masked).toEqual({ email: 6000 });
	expect(masked.text).not.toMatch(/user|@/);
	expect((await detokenize({ text: masked.text })).text).toBe(text);
});

test('no stored file holds a value in the clear', async () => {
	const own = await newFirewall(
		'rules: [{id: hold, when: "true", action: review, on: [tool_call, detokenize]}]',
	);
	await own.secrets.add('crm', 'marker-by-value', 'test');
	const values = [
		'marker.person@example.com',
		'4111111111111111',
		fakeKey(),
		'marker-by-value',
		'Halvorsen',
	];
	const prose = `Dr. Ingrid ${values.toReversed().join(', ')}`;
	const names = {
		session: values[0],
		scope: values[0],
		agent: values[0],
		purpose: values[0],
		destination: values[0],
	};
	const masked = await judgeOne(own, {
		kind: 'tokenize',
		args: { [values[0]]: { prose } },
		...names,
	});
	const held = await own.judge([
		{ kind: 'detokenize', args: masked.args, ...names },
		{
			kind: 'tool_call',
			tool: values[0],
			args: { command: `echo ${prose}`, [values[0]]: prose },
			...names,
		},
		{ kind: 'tool_result', text: prose, ...names },
	]);
	await own.reviews.decide(held[0].reviewId, {
		decision: 'approve',
		reviewer: values[0],
		note: prose,
	});
	await own.reviews.release([held[0].reviewId], 'claim');

	const stored =
		bytesIn(own.core.home) + JSON.stringify([masked, ...held].map(({ findings }) => findings));
	expect(values.filter((value) => stored.includes(value))).toEqual([]);
	expect(await own.trail.list({ session: values[0], type: 'verdict' })).toHaveLength(5);
});
