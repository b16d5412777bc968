import { ACTION_RULES } from '../../../src/policy/rules/action-rules';
import { bash, rulesFor, sql } from './support';

test('there are at least 60 rules, each with its own id and both kinds of example', () => {
	expect(ACTION_RULES.length).toBeGreaterThanOrEqual(60);
	expect(new Set(ACTION_RULES.map(({ id }) => id)).size).toBe(ACTION_RULES.length);
	expect(ACTION_RULES.filter(({ catches, passes }) => !catches.length || !passes.length)).toEqual(
		[],
	);
});

describe.each(ACTION_RULES)('$id', (rule) => {
	const callOf = (example) =>
		typeof example === 'string' ? (rule.sql ? sql : bash)(example) : example;

	test.each(rule.catches)('catches %j', (example) => {
		expect(rulesFor(callOf(example))).toContain(rule.id);
	});

	test.each(rule.passes)('no rule stops %j', (example) => {
		expect(rulesFor(callOf(example))).toEqual([]);
	});
});
