import fc from 'fast-check';
import { findIdentifiers } from '../../src/detect/identifiers';

test.each([
	['Noor <NOOR@example.com>.', 'noor@example.com'],
	['see https://user@www.example.com:8080/a', 'example.com'],
	['call +44 20 7946 0958 today', '79460958'],
	['call 020-7946-0958', '79460958'],
	['GB82 WEST 1234 5698 7654 32 now', 'gb82west12345698765432'],
])('%s names %s', (text, key) => {
	expect(findIdentifiers(text).map((found) => found.key)).toContain(key);
});

test('no text makes it throw, or gives a range outside the text', async () => {
	const unit = fc.constantFrom(
		...'a1.@#:/ -_(;é',
		'://',
		'&amp;',
		'tok_',
		'123456',
		'GB82 ',
		'\ud800',
	);
	await fc.assert(
		fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) =>
			findIdentifiers(text).every(
				({ start, end, key }) => key && start >= 0 && start < end && end <= text.length,
			),
		),
		{ seed: 22, numRuns: 3000 },
	);
});
