import type { FilterConditionValue, FilterValue } from 'n8n-workflow';
import { fieldPathOf, isLeftEmpty } from '../shared/parameters';

const PHRASES: Record<string, string | undefined> = {
	gt: 'is greater than',
	gte: 'is at least',
	lt: 'is less than',
	lte: 'is at most',
	notEquals: 'does not equal',
	notContains: 'does not contain',
	notExists: 'does not exist',
	regex: 'matches',
	notRegex: 'does not match',
};

const NEEDS_IS = /^(true|false|empty|notEmpty|after|before)/;
const SHORT_NUMBER = /^-?\d{1,7}(\.\d{1,4})?$/;

/** Conditions as a reviewer would say them, such as "amount is greater than 500". */
export function inWords({ conditions = [], combinator = 'and' }: Partial<FilterValue>): string {
	return conditions
		.filter(({ leftValue }) => !isLeftEmpty(leftValue))
		.map(conditionInWords)
		.join(` ${combinator} `);
}

function conditionInWords({ leftValue, operator, rightValue }: FilterConditionValue): string {
	const { operation, singleValue, type } = operator;
	const spelled = operation.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
	const phrase = PHRASES[operation] ?? (NEEDS_IS.test(operation) ? `is ${spelled}` : spelled);
	const left = fieldPathOf(leftValue)?.join('.') || 'a value';
	if (singleValue) return `${left} ${phrase}`;
	// These words go to the trail, and anything but an amount may be personal.
	const isAmount = type === 'number' && SHORT_NUMBER.test(String(rightValue));
	return `${left} ${phrase} ${isAmount ? String(rightValue) : 'the given value'}`;
}
