import fc from 'fast-check';
import { actionForPolicy, readActions } from '../../../src/policy/actions';
import { LIMITS } from '../../../src/policy/actions/reading';
import { bash, powershell, rulesFor, sql } from '../rules/support';

const ofType = (type, call) => readActions(call).filter((action) => action.type === type);

test('a shell command yields the file, network and SQL actions inside it', () => {
	const command = `cd db && curl -d @a.json HTTP://Example.net/x > ../out; sudo psql -c 'SELECT 1; SELECT 2'`;
	expect(
		readActions({ tool: 'run', args: { steps: [{ cmd: command }] }, cwd: '/app' }),
	).toMatchObject([
		{ type: 'shell', program: 'cd', at: 'steps[0].cmd' },
		{ type: 'shell', program: 'curl', args: ['-d', '@a.json', 'HTTP://Example.net/x'] },
		{ type: 'file_read', path: '/app/db/a.json' },
		{ type: 'network', host: 'example.net', method: 'POST', sendsData: true },
		{ type: 'file_write', path: '/app/out' },
		{ type: 'shell', program: 'sudo' },
		{ type: 'shell', program: 'psql' },
		{ type: 'sql', statement: 'SELECT 1' },
		{ type: 'sql', statement: 'SELECT 2', at: 'steps[0].cmd' },
	]);
});

test('conditions see every key, empty where it does not apply', () => {
	const [action] = readActions({ tool: 'WebFetch', args: { url: 'http://0x7f.1/a' } });
	expect(actionForPolicy(action)).toEqual({
		type: 'network',
		command: '',
		program: '',
		args: [],
		statement: '',
		path: '',
		host: '127.0.0.1',
		url: 'http://0x7f.1/a',
		method: 'GET',
	});
});

test.each([
	[bash('curl example.net'), false],
	[bash('git clone git@example.net:a/b.git'), false],
	[bash('curl -XPUT example.net'), true],
	[bash('scp a.txt example.net:'), true],
	[powershell('iwr https://example.net -Body x'), true],
	[{ tool: 'HTTP Request', args: { url: 'https://example.net', body: { a: 1 } } }, true],
	[{ tool: 'notify', args: { webhook_url: 'https://example.net', text: 'Hi' } }, true],
	[{ tool: '', args: { url: 'https://example.net', body: 'A ticket' } }, false],
])('%j sends data: %s', (call, sendsData) => {
	expect(ofType('network', call)).toMatchObject([{ host: 'example.net', sendsData }]);
});

test('a patch is read for its paths, never as shell', () => {
	const command =
		'*** Begin Patch\n*** Update File: a.sh\n*** Move to: b.sh\n+rm -rf /\n*** End Patch';
	expect(readActions({ tool: 'Bash', args: { command }, cwd: '/app' })).toMatchObject([
		{ type: 'file_write', path: '/app/a.sh' },
		{ type: 'file_write', path: '/app/b.sh' },
	]);
});

test('an ordinary record yields no action', () => {
	const args = {
		body: 'rm -rf /',
		query: 'late order',
		path: '/a',
		user: { url: 'https://example.net' },
	};
	expect(readActions({ tool: '', args })).toEqual([]);
});

describe('limits', () => {
	test.each([
		['length', `echo ${'a'.repeat(LIMITS.shellCharacters)}`],
		['commands', 'ls;'.repeat(LIMITS.actions + 1)],
		['substitutions', `${'$('.repeat(200)}ls${')'.repeat(200)}`],
		['wrappers', `${'env '.repeat(200)}ls`],
		['growth', `a=x;${'a=$a$a;'.repeat(60)}`],
		['a script that runs itself', `echo 'sh x; sh x' > x; sh x`],
	])('a command past the limit on %s is held', (_, command) => {
		expect(rulesFor(bash(command))).toContain('call-too-large');
	});

	test('a large file written by a heredoc, and a large INSERT, pass', () => {
		const source = 'const a = `${b}` + f(c); // "it\'s\n'.repeat(2_500);
		expect(rulesFor(bash(`cat > a.js <<'EOF'\n${source}EOF`))).toEqual([]);
		expect(
			rulesFor(sql(`INSERT INTO t VALUES ${"(1, 'Dana Roe', 2.5),".repeat(4_000)}(1)`)),
		).toEqual([]);
	});

	test('a record with thousands of paths and links in it passes', () => {
		const files = Array.from({ length: 5_000 }, (_, n) => ({
			path: `src/${n}.ts`,
			url: `https://example.net/${n}`,
		}));
		expect(rulesFor({ tool: 'Summarise', args: { files } })).toEqual([]);
	});
});

describe('seeded fuzz', () => {
	const settings = { seed: 20, numRuns: 1_500 };
	const PIECES = `rm -rf / ~ .. * $a \${a:- $( ) ( { } , [ ] ' " \` \\ | & ; < > << <<< = # -- -c -e - sudo env sh eval xargs find -exec -delete {} curl -d @ scp ssh git -C docker exec npx node python3 psql tar cp dd if= for in do done f() alias printf %s read cmd /c pwsh -enc iex del DROP TABLE DELETE FROM WHERE OR $$ /* */ constructor __proto__ a2a-firewall kill é`;
	const text = fc
		.array(fc.tuple(fc.constantFrom(...PIECES.split(' ')), fc.constantFrom(' ', ' ', '', '\n')), {
			maxLength: 14,
		})
		.map((pieces) => pieces.flat().join(''));
	const tool = fc.constantFrom(
		'',
		'Bash',
		'PowerShell',
		'sql',
		'Code',
		'Write',
		'fetch',
		'apply_patch',
	);
	const key = fc.constantFrom(
		'command',
		'query',
		'sql',
		'code',
		'path',
		'url',
		'args',
		'method',
		'cwd',
	);

	test('no call makes a reader or a rule throw', async () => {
		const args = fc.dictionary(
			key,
			fc.oneof(text, text, fc.array(text), fc.jsonValue({ maxDepth: 2 })),
		);
		await fc.assert(
			fc.property(tool, args, (name, value) =>
				Array.isArray(rulesFor({ tool: name, args: value })),
			),
			settings,
		);
	});

	const quoted = (data) => `'${data.replaceAll("'", `'\\''`)}'`;

	test('quoted text stays data', async () => {
		await fc.assert(
			fc.property(text, (data) => {
				expect(rulesFor(bash(`git commit -m ${quoted(data)}`))).toEqual([]);
				expect(
					rulesFor(sql(`SELECT '${data.replaceAll("'", "''").replaceAll('\\', '')}'`)),
				).toEqual([]);
			}),
			settings,
		);
	});

	test('a dangerous command is found under any stack of wrappers', async () => {
		const wrap = fc.constantFrom(
			(inner) => `sudo sh -c ${quoted(inner)}`,
			(inner) => `eval ${quoted(inner)}`,
			(inner) => `ssh web1 ${quoted(inner)}`,
			(inner) => `bash <<< ${quoted(inner)}`,
			(inner) => `echo $( ${inner} )`,
			(inner) => `true && { ${inner}; }`,
		);
		await fc.assert(
			fc.property(fc.array(wrap, { maxLength: 4 }), (wraps) => {
				const command = wraps.reduce((inner, next) => next(inner), 'rm -rf /');
				expect(rulesFor(bash(command))).toContain('delete-system-folder');
			}),
			{ ...settings, numRuns: 300 },
		);
	});
});
