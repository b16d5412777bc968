import {
	ALLOW,
	BLOCK,
	detokenize,
	INJECTION,
	inspect,
	items,
	REVIEW,
	token,
	useEngine,
	withoutReports,
} from './support';

const { run } = useEngine();

const smuggled = (text: string) =>
	[...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');

test('masks the whole item in place, and Detokenize restores it', async () => {
	const row = {
		from: 'noor@example.com',
		order: { card: 4111111111111111, qty: 2 },
		sku: 5820467193,
	};
	const result = await run([inspect(), detokenize()], items(row));
	expect(withoutReports(result.json('Inspect')[0])).toEqual({
		from: token('email'),
		order: { card: token('credit_card'), qty: 2 },
		sku: 5820467193,
	});
	expect(withoutReports(result.json('Detokenize')[0])).toEqual(row);
});

test('a blocked item is sanitised too', async () => {
	const result = await run([inspect()], items({ text: `${INJECTION} Mail noor@example.com` }));
	const [blocked] = result.json('Inspect', BLOCK);
	expect(blocked._a2aFirewall.violations[0].category).toBe('prompt_injection');
	expect(blocked.text).toMatch(/Mail tok_email_/);
});

test('strips hidden text, and leaves emoji and other scripts whole', async () => {
	const visible = '👩‍👩‍👧 می\u200cخواهم ❤️ thanks';
	const result = await run([inspect()], items({ text: visible + smuggled('hello there') }));
	const [item] = [ALLOW, BLOCK, REVIEW].flatMap((output) => result.json('Inspect', output));
	expect(item.text).toBe(visible);
});

test.each(['={{ $json.mail.body }}', '={{ $json.mail }}', '={{ JSON.stringify($json) }}'])(
	'with Content %s, no raw copy stays anywhere in the item',
	async (content) => {
		const row = {
			mail: { body: 'DB_PASSWORD=plum7tree42 for noor@example.com' },
			copy: ['plum7tree42'],
		};
		const result = await run([inspect({ content })], items(row));
		const [item] = [ALLOW, REVIEW].flatMap((output) => result.json('Inspect', output));
		expect(item.sanitizedContent).toMatch(/DB_PASSWORD=tok_secret_\w+ for tok_email_/);
		expect(JSON.stringify(item)).not.toMatch(/plum7tree42|noor@/);
	},
);

test('judges only Content, when that is set', async () => {
	const input = items({ page: 'Opening hours', ourNote: INJECTION });
	const result = await run([inspect({ content: '={{ $json.page }}' })], input);
	expect(result.json('Inspect', ALLOW)[0].sanitizedContent).toBe('Opening hours');
});

test('a named field gets the whole sanitised item as text', async () => {
	const node = inspect({ options: { sanitizedField: 'clean.text' } });
	const [item] = (await run([node], items({ from: 'noor@example.com' }))).json('Inspect');
	expect(JSON.parse(item.clean.text)).toEqual({ from: token('email') });
});

test('with Mask Personal Data off, secrets still become tokens', async () => {
	const node = inspect({ options: { redactPii: false } });
	const result = await run(
		[node],
		items({ from: 'noor@example.com', env: 'DB_PASSWORD=plum7tree42' }),
	);
	const [item] = [ALLOW, REVIEW].flatMap((output) => result.json('Inspect', output));
	expect(item).toMatchObject({
		from: 'noor@example.com',
		env: expect.stringMatching(/=tok_secret_/),
	});
});
