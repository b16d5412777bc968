import { asJson } from '../../detect/content-tree';
import type { PolicyAction } from '../actions/action';
import type { Finding } from '../verdict';

export const VARIABLE_TYPES = {
	kind: 'string',
	tool: 'string',
	args: 'dyn',
	text: 'string',
	agent: 'string',
	session: 'string',
	actions: 'list<Action>',
	findings: 'list<Finding>',
	risk: 'double',
	destination: 'string',
	purpose: 'string',
	untrusted_destination: 'bool',
} as const;

export const FIELD_TYPES: Record<string, Record<string, string>> = {
	Action: {
		type: 'string',
		command: 'string',
		program: 'string',
		args: 'list<string>',
		statement: 'string',
		path: 'string',
		host: 'string',
		url: 'string',
		method: 'string',
	} satisfies Record<keyof PolicyAction, string>,
	Finding: {
		rule: 'string',
		category: 'string',
		severity: 'string',
		action: 'string',
		path: 'string',
		reason: 'string',
		type: 'string',
		dataClass: 'string',
	} satisfies Record<keyof Finding, string>,
};

export type Variables = Record<keyof typeof VARIABLE_TYPES, unknown>;

/** Plain objects become maps: the library refuses objects of another realm, or with a key named `constructor`. */
export function toConditionValue(original: unknown): unknown {
	const value = asJson(original);
	if (typeof value !== 'object' || value === null) return value ?? null;
	if (Array.isArray(value)) return Array.from(value, toConditionValue);
	const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
	return new Map(entries.map(([key, entry]) => [key, toConditionValue(entry)]));
}
