import fc from 'fast-check';
import { createSensitiveFinder } from '../../../src/detect/sensitive';
import { dataClassOf, ENTITY_TYPES } from '../../../src/detect/sensitive/entity-types';
import { tokenLabel } from '../../../src/detect/token';
import { find, mark } from './marked';

const token = (type: string) => `tok_${type}_a2b3c4d5e6f7`;
const tokenize = (text: string, field?: string) =>
	mark(text, field).replace(/«(\w+)\|[^»]*»/g, (_, type) => token(type));
const markWith = (options: Parameters<typeof createSensitiveFinder>[0], text: string) =>
	mark(text, undefined, undefined, createSensitiveFinder(options));

const pieces = fc.constantFrom(
	...['noor@example.com', '+44 20 7946 0958', '415-555-0132', '4155550132', '4111 1111 1111 1111'],
	...['GB82 WEST 1234 5698 7654 32', '536-22-1874', '203.0.113.42', '2001:db8::1', '1985-03-04'],
	...[
		'Amara Nwosu',
		'Dr.',
		'Sarah',
		'Baker',
		'12 High Street',
		'Hauptstraße 5',
		'plum7tree42',
		'7',
	],
	...['password', 'password=', 'token:', 'phone', 'order', 'name:', 'address:', 'born', 'passport'],
	...[
		'https://app:plum7tree@example.com',
		'id,password',
		'password is',
		'is',
		'the',
		'Dear',
		'🎉',
		'é',
		token('phone'),
	],
);
const joinedBy = (...joints: string[]) =>
	fc
		.array(fc.tuple(pieces, fc.constantFrom(...joints)), { maxLength: 10 })
		.map((parts) => parts.flat().join(''));
const prose = joinedBy(' ', ' ', ', ', '. ', '\n', ': ');
const messy = joinedBy(
	'',
	' ',
	'\n',
	'\t',
	'"',
	"'",
	'\\',
	'\\n',
	'\b',
	'\u200b',
	':',
	'=',
	',',
	'-',
	'@',
	'(',
	'>',
);
const field = fc.constantFrom(
	undefined,
	'password',
	'name',
	'first_name',
	'address',
	'phone',
	'dob',
);
const runs = { seed: 4, numRuns: 3000 };

describe('properties', () => {
	it('returns sorted, disjoint spans within the text', async () => {
		const text = fc.oneof(messy, fc.string({ unit: 'binary' }), fc.string());
		await fc.assert(
			fc.property(text, field, (value, name) => {
				let previous = 0;
				for (const { start, end } of find(value, name)) {
					expect(previous <= start && start < end && end <= value.length).toBe(true);
					previous = end;
				}
			}),
			runs,
		);
	});

	it('leaves JSON text parseable', async () => {
		await fc.assert(
			fc.property(field, messy, messy, fc.boolean(), (name, first, second, nested) => {
				const json = JSON.stringify(
					{ [name ?? first]: first, list: [second] },
					null,
					nested ? 0 : 1,
				);
				const parsed = JSON.parse(tokenize(nested ? JSON.stringify({ json }) : json));
				expect((nested ? JSON.parse(parsed.json) : parsed).list).toHaveLength(1);
			}),
			runs,
		);
	});

	it('finds nothing more in tokenized text', async () => {
		await fc.assert(
			fc.property(prose, field, (text, name) => {
				const once = tokenize(text, name);
				expect(tokenize(once, name)).toBe(once);
			}),
			runs,
		);
	});
});

describe('vault tokens', () => {
	it.each([
		`password=${token('secret')}`,
		`https://app:${token('secret')}@example.com/`,
		`Authorization: Bearer ${token('secret')}`,
		`${token('phone')} 5820467193`,
		`${token('date_of_birth').replaceAll('_', '\\_')}: 2024-01-02`,
	])('finds nothing in %s', (text) => expect(find(text, 'password')).toEqual([]));

	it('scans what only poses as a token', () => {
		expect(mark('tok_x_4111111111111111')).toBe('tok_x_«credit_card|4111111111111111»');
	});
});

describe('options', () => {
	const staffIds = {
		type: 'staff_id',
		find: (text: string) =>
			[...text.matchAll(/[Ee]\d/g)].map(({ index }) => ({ start: index, end: index + 2 })),
	};
	const text = 'E7 noor@example.com +1 202 555 0143';

	it('finds only the types asked for', () => {
		expect(markWith({ types: ['phone'], patterns: [staffIds] }, text)).toBe(
			'E7 noor@example.com «phone|+1 202 555 0143»',
		);
		expect(markWith({ types: [] }, text)).toBe(text);
	});

	it("runs users' patterns, but not on tokens", () => {
		expect(markWith({ patterns: [staffIds] }, `E7 ${token('email')}`)).toBe(
			`«staff_id|E7» ${token('email')}`,
		);
	});

	it('leaves listed values alone, however they are spaced', () => {
		const leaveAlone = [' Noor@Example.com', '+1-202-555-0143', '12 High Street, Leeds'];
		expect(markWith({ leaveAlone }, `${text}, 12 High Street, Leeds, xnoor@example.com`)).toBe(
			`${text}, 12 High Street, Leeds, «email|xnoor@example.com»`,
		);
	});
});

it('has type names that fit in a token, and a class for each', () => {
	for (const { type } of ENTITY_TYPES) expect(tokenLabel(type)).toBe(type);
	expect(['iban', 'staff_id'].map(dataClassOf)).toEqual(['financial', 'sensitive']);
});

it.each([
	'Viele Grüße, Jürgen Müller, Hauptstraße 5, 10115 Berlin',
	'Dear René, write to josé@example.com or 12 rue de l’Été, 75002 Paris',
	'La contraseña es Plum7tree42, señor Tomás Núñez',
])('finds the same where accents stand apart from their letters: %s', (text) => {
	const markAll = (written) => markWith({}, written).normalize();
	expect(markAll(text)).toContain('«');
	expect(markAll(text.normalize('NFD'))).toBe(markAll(text));
});
