import {
	executeFilterCondition,
	type FilterConditionValue,
	type FilterOptionsValue,
	type FilterValue,
	type IExecuteFunctions,
	type INodeProperties,
} from 'n8n-workflow';
import type { CallerRule } from '../../src/policy/event';
import { isLeftEmpty, savedValue, valueReader, type Reader } from '../shared/parameters';
import { inWords } from './condition-words';

const CONDITIONS = [
	{ name: 'reviewWhen', label: 'Send to Review When', id: 'send-to-review-when', action: 'review' },
	{ name: 'blockWhen', label: 'Block When', id: 'block-when', action: 'block' },
] as const;

// Amounts arrive as text from forms and sheets, and words in any letter case.
const COMPARISON: FilterOptionsValue = {
	caseSensitive: false,
	typeValidation: 'loose',
	leftValue: '',
	version: 3,
};

const ORDERING = /^(gte?|lte?|after|before)/;

export const conditionProperties: INodeProperties[] = CONDITIONS.map(({ name, label }) => ({
	displayName: label,
	name,
	type: 'filter',
	placeholder: 'Add Condition',
	// Without a list, the editor would show a blank row, and mark it as met.
	default: { combinator: 'and', conditions: [] },
	typeOptions: { filter: { caseSensitive: false, typeValidation: 'loose', version: 3 } },
	description:
		'Optional. Your own limit, such as a refund above 500. It can only make the verdict stricter.',
}));

/** `undefined`: the values cannot be compared. */
type Answer = boolean | undefined;

/** The node's own conditions that an item meets, as rules for the firewall to record. */
export function callerRulesReader(context: IExecuteFunctions): Reader<CallerRule[] | undefined> {
	const filters = CONDITIONS.flatMap((filter) => {
		const saved = (savedValue(context, filter.name) ?? {}) as Partial<FilterValue>;
		const test = filterReader(context, filter, saved);
		return test ? [{ ...filter, test, words: inWords(saved) }] : [];
	});
	return (itemIndex) => {
		let rules: CallerRule[] | undefined;
		for (const { id, action, label, test, words } of filters) {
			const answer = test(itemIndex);
			if (answer === false) continue;
			const reason = answer
				? `The item meets "${label}": ${words}.`
				: `"${label}" counts as met, because a value is missing or of another type in: ${words}.`;
			(rules ??= []).push({ id, action, reason });
		}
		return rules;
	};
}

function filterReader(
	context: IExecuteFunctions,
	{ name, label }: { name: string; label: string },
	{ conditions = [], combinator }: Partial<FilterValue>,
): Reader<Answer> | undefined {
	const tests = conditions.flatMap((condition, position): Array<Reader<Answer>> => {
		// The editor keeps its last row, and a blank one would read as "nothing equals nothing".
		if (isLeftEmpty(condition.leftValue)) return [];
		const path = `${name}.conditions[${position}]`;
		const left = valueReader(context, `${path}.leftValue`, label);
		const right = valueReader(context, `${path}.rightValue`, label);
		return [(itemIndex) => compare(condition, left(itemIndex), right(itemIndex))];
	});
	if (tests.length === 0) return undefined;

	const decisive = combinator === 'or';
	return (itemIndex) => {
		let result: Answer = !decisive;
		for (const test of tests) {
			const answer = test(itemIndex);
			if (answer === decisive) return decisive;
			if (answer === undefined) result = undefined;
		}
		return result;
	};
}

function compare(condition: FilterConditionValue, left: unknown, right: unknown): Answer {
	// n8n answers "no" for a missing amount, which would let a renamed field switch the limit off.
	if (ORDERING.test(condition.operator.operation) && (isMissing(left) || isMissing(right))) {
		return undefined;
	}
	const values = { leftValue: trimmed(left), rightValue: trimmed(right) };
	try {
		return executeFilterCondition({ ...condition, ...values } as FilterConditionValue, COMPARISON);
	} catch {
		return undefined;
	}
}

function trimmed(value: unknown): unknown {
	return typeof value === 'string' ? value.trim() || value : value;
}

function isMissing(value: unknown): boolean {
	if (typeof value === 'string') return !value.trim();
	return value === undefined || value === null || Number.isNaN(value) || Array.isArray(value);
}
