import fc from 'fast-check';
import { writeJson } from '../../src/common/json-text';
import { finish } from '../../src/common/work';

const written = (value) => {
	let text = '';
	finish(writeJson([value], (piece) => (text += piece)));
	return text;
};

test('the pieces spell what JSON.stringify does', async () => {
	await fc.assert(
		fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
			expect(written(value)).toBe(JSON.stringify([value]));
		}),
		{ seed: 21, numRuns: 300 },
	);
});

test('a long text stays the same, although a piece ends inside an emoji', () => {
	const value = { at: new Date(0), none: undefined, text: `"${'🎉'.repeat(100_000)}` };
	expect(JSON.parse(written(value))).toEqual([
		{ at: '1970-01-01T00:00:00.000Z', text: value.text },
	]);
});
