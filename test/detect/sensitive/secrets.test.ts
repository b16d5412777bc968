import fc from 'fast-check';
import { createSensitiveFinder } from '../../../src/detect/sensitive';
import { VENDOR_KEYS } from '../../../src/detect/sensitive/vendor-keys';
import { itMarks, mark, unmark } from './marked';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const ALPHABETS = {
	d: '0123456789',
	h: '0123456789abcdef',
	u: UPPER,
	a: UPPER + 'abcdefghijklmnopqrstuvwxyz',
};
let seed = 7;

/** Fills in `{40a}` with 40 letters and digits; `h` is hex, `u` upper case and `d` digits. */
function fill(shape: string): string {
	return shape.replace(/\{(\d+)([dhua])\}/g, (_, length, kind: keyof typeof ALPHABETS) =>
		Array.from({ length: Number(length) }, () => {
			seed = (seed * 48271) % 0x7fffffff;
			return ALPHABETS[kind][seed % ALPHABETS[kind].length];
		}).join(''),
	);
}

describe('vendor keys', () => {
	it.each(VENDOR_KEYS)('%s', (_vendor, _pattern, sample) => {
		for (const frame of [
			'%',
			'use % now.',
			'{"v":"%"}',
			'https://example.com/?q=%&b=1',
			'see /x/%.',
		]) {
			const marked = frame.replace('%', `«secret|${fill(sample)}»`);
			expect(mark(unmark(marked))).toBe(marked);
		}
	});
});

describe('other secrets', () => {
	const pem = (lineBreak: string) =>
		[
			'-----BEGIN RSA PRIVATE',
			' KEY-----',
			lineBreak,
			'{64a}',
			lineBreak,
			'{30a}==',
			lineBreak,
			'-----END RSA PRIVATE KEY-----',
		].join('');
	const cases = String.raw`
		«secret|${pem('⏎')}»⏎
		{"pem": "«secret|${pem('\\n')}»\n"}
		«secret|${pem('⏎').split('⏎-----END')[0]}»
		{"env": "DB_PASSWORD=«secret|plum7tree42»"}
		{"env": "A=1\nDB_PASSWORD=«secret|plum7tree42»\nB=2"}
		{"body": "{\"password\":\"«secret|plum 7\u0021»\"}"}
		export AWS_SECRET_ACCESS_KEY=«secret|{20a}/{19a}»
		password: «secret|plumtree»⏎user: admin
		apiKey = '«secret|{32h}»';
		'db_pass' => '«secret|plum7tree»',
		<password>«secret|plum7tree»</password>
		Server=db;User Id=sa;Password=«secret|plum7!tree»;Encrypt=true
		AccountKey=«secret|{86a}==»;EndpointSuffix=core
		postgres://app:«secret|p@ss7word»@db.example.com:5432/shop
		redis://:«secret|plum7tree»@cache:6379
		https://example.com/cb?access_token=«secret|{30a}»&state=1
		Authorization: Bearer «secret|{40a}»
		Authorization: Basic «secret|${Buffer.from('app:plum7tree').toString('base64')}»
		curl -u app:«secret|plum7tree» https://example.com
		mysql --password «secret|plum7tree» shop
		CREATE USER app IDENTIFIED BY '«secret|plum7tree»';
		my password is «secret|Plum7tree!», please reset it
		The password for the staging box is «secret|plum7tree».
		Your new API key is «secret|{32a}».
		https://hooks.slack.com/services/«secret|T{8u}/B{8u}/{24a}»
		{"password":"«secret|pl\"um7tree»","user":"app"}
		PASSWORD=«secret|plum.tree» OTHER_PASSWORD=«secret|pl'um7tree»
		{"csv":"users\nid,password\n1,«secret|plumtree»"}
		data:image/png;base64,{90a}/Rg+{3a}{7d}/Anna+{200a}== for «email|noor@example.com»
		PIN: «secret|4821»`;
	it.each(cases.trim().split(/\n\s*/))('%s', (shape) => {
		const marked = fill(shape).replaceAll('⏎', '\n');
		expect(mark(unmark(marked))).toBe(marked);
	});

	it.each([
		['password', '«secret|correct horse battery staple»'],
		['password', '«secret|Summer.Rain»'],
		['password', '«secret|Example123!»'],
		['clientSecret', '«secret|{24a}»'],
		['password', '{{ $json.password }}'],
		['password', 'Password must have 8 characters'],
		['password_hint', 'my first dog'],
		['nextPageToken', '{24a}'],
		['token', 'ETH'],
	])('field %s: %s', (field, shape) => {
		const marked = fill(shape);
		expect(mark(unmark(marked), field)).toBe(marked);
	});
});

describe('not secrets', () => {
	itMarks(String.raw`
		checkout 9fceb02d0ae598e95dc970b74767f19372d61af8
		token: PUT_YOUR_TOKEN_HERE
		API_KEY=<your key> PASSWORD=$DB_PASSWORD SECRET=xxxxxxxxxxxx
		password = request.form["password"]
		const token = await getAccessToken(); password: string;
		connect(user=user, password=password)
		self.password = hash_password(raw2)
		max_tokens: 4096, token_type: bearer, secretName: tls-cert-2024
		Forgot your password: click the link below.
		The password is incorrect. Password reset takes 24h.
		Use a password manager (1Password) and basic authentication.
		postgres://user:password@localhost/db
		sk-learn-is-a-library-for-machine-learning
		first pass: compile⏎tests pass: 1204
		exports.SlackManagerOAuth2Api = SlackManagerOAuth2Api; pw = Piecewise((1, x));
		logname= password= user=root
		[{"a":[{"b":"password:"}]}]
		["the password is ",true]
		connect(password=config.db, token=self.token2)
		OPENAI_API_KEY=sk-proj-your-own-key-goes-right-here
		password (SHA-256) and password bcrypt2 hashing
		exports.GetResponseOAuth2Api = GetResponseOAuth2Api;
		PWD=/home/app/site
		The secret: patience.
		the "password" field and the password "reset" link
	`);
});

describe('registered secrets', () => {
	const secret = 'plum tree/42+ü?';
	const find = createSensitiveFinder({ registeredSecrets: [secret], leaveAlone: [secret] });

	it.each([
		secret,
		encodeURIComponent(secret),
		'plum+tree%2f42%2b%c3%bc%3f',
		Buffer.from(secret).toString('base64'),
	])('finds %s', (written) =>
		expect(mark(`a ${written} b`, undefined, undefined, find)).toBe(`a «secret|${written}» b`),
	);

	it('finds it inside base64 at any offset', async () => {
		const encoding = fc.constantFrom('base64' as const, 'base64url' as const);
		await fc.assert(
			fc.property(fc.string(), fc.string(), encoding, (before, after, name) => {
				const spans = find(Buffer.from(before + secret + after).toString(name));
				expect(spans.some(({ type, start, end }) => type === 'secret' && end - start >= 19)).toBe(
					true,
				);
			}),
			{ seed: 1 },
		);
	});

	it('finds it in JSON text that escapes it', () => {
		const text = String.raw`{"v":"«secret|plum tree\/42+\u00fc?»"}`;
		expect(mark(unmark(text), undefined, undefined, find)).toBe(text);
	});
});
