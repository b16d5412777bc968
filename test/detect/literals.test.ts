import fc from 'fast-check';
import { createLiteralFinder } from '../../src/detect/literals';

test('no occurrence is left, and nothing else is taken', async () => {
	const unit = fc.constantFrom('a', 'b', 'c', 'é');
	const literals = fc.array(fc.string({ unit, minLength: 2, maxLength: 6 }), {
		maxLength: 40,
		size: 'max',
	});
	await fc.assert(
		fc.property(literals, fc.string({ unit, maxLength: 60, size: 'max' }), (list, text) => {
			const rest = [...text];
			for (const { start, end } of createLiteralFinder(list)(text)) {
				expect(list.some((literal) => text.startsWith(literal, start))).toBe(true);
				expect(list.some((literal) => text.endsWith(literal, end))).toBe(true);
				rest.fill('-', start, end);
			}
			expect(list.filter((literal) => rest.join('').includes(literal))).toEqual([]);
		}),
		{ seed: 3, numRuns: 300 },
	);
});
