import fc from 'fast-check';
import { effectiveArguments, signatureOf } from '../../nodes/A2aFirewallToolGate/arguments';

const schema = {
	properties: { amount: { default: 1000 }, to: {}, query: {} },
	additionalProperties: false,
};
const nodeTool = signatureOf(schema, { body: "={{ $fromAI('amount') }}" });
const codeTool = signatureOf(schema, { jsCode: 'return query' });
const openTool = signatureOf({ ...schema, additionalProperties: true }, {});
const item = { to: 'item@example.com', headers: 'private' };

test.each([
	['a default fills an omitted argument', nodeTool, {}, { amount: 1000 }],
	['$fromAI takes null for omitted', nodeTool, { amount: null }, { amount: 1000 }],
	[
		'$fromAI reads "query" first',
		nodeTool,
		{ amount: 1, query: { amount: 9 } },
		{ amount: 9, query: { amount: 9 } },
	],
	['an undeclared argument is dropped', nodeTool, { amount: 1, headers: 'x' }, { amount: 1 }],
	[
		"the item fills a Code Tool's omitted argument",
		codeTool,
		{ amount: 1 },
		{ amount: 1, to: item.to },
	],
	[
		'an open schema takes the whole item',
		openTool,
		{ amount: 1, extra: 2 },
		{ ...item, amount: 1, extra: 2 },
	],
])('%s', (_, signature, proposed, expected) => {
	expect(effectiveArguments(signature, proposed, item)).toEqual(expected);
});

test('the arguments that were judged come out the same when the tool reads them', async () => {
	const name = fc.constantFrom('amount', 'to', 'query', 'other');
	const { args } = fc.letrec((tie) => ({
		args: fc.dictionary(
			name,
			fc.oneof({ maxDepth: 3 }, fc.integer(), fc.constant(null), tie('args')),
		),
	}));
	await fc.assert(
		fc.property(fc.constantFrom(nodeTool, codeTool, openTool), args, (signature, proposed) => {
			const judged = effectiveArguments(signature, proposed, item);
			expect(effectiveArguments(signature, judged, item)).toEqual(judged);
		}),
		{ seed: 5 },
	);
});
