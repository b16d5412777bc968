import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { EVENT_KINDS } from '../event';
import { suggestion } from '../nearest';
import { fieldAccessOf, nodesOf, textOf } from './syntax';
import { FIELD_TYPES, VARIABLE_TYPES } from './variables';

/** A comparison with any other value would never be true, and switch its rule off in silence. */
const CHOICES = new Map<string, readonly string[]>([
	['kind', EVENT_KINDS],
	['Action.type', ['shell', 'sql', 'file_read', 'file_write', 'network']],
	['Finding.severity', ['low', 'medium', 'high', 'critical']],
	['Finding.action', ['allow', 'review', 'block']],
	['Finding.dataClass', ['contact', 'financial', 'identity', 'health', 'secret', 'sensitive']],
]);

/** Throws an error whose message continues a sentence about the condition. */
export function checkCondition(source: string, cel: Environment): void {
	const { valid, type, error } = cel.check(source);
	const { code, node, summary } = Object(error) as {
		code?: string;
		node?: ASTNode;
		summary?: string;
	};
	if (code === 'unknown_variable' && node?.op === 'id')
		refuseUnless(
			node.args,
			Object.keys(VARIABLE_TYPES),
			'a variable',
			`for a field of the call, write args.${node.args}`,
		);
	if (code === 'no_such_key' && node) checkField(node);
	if (!valid) throw new Error(`is not a valid condition (${summary ?? String(error)})`);
	if (type !== 'bool' && type !== 'dyn') throw new Error('must give true or false');

	// The library lets any name pass in `has()` and after `.?`, and knows nothing of values.
	const parsed = cel.parse(source);
	parsed.check();
	for (const node of nodesOf(parsed.ast)) {
		checkField(node);
		checkComparison(node);
	}
}

/** The library notes each node's type as it checks. */
function knownFieldOf(node: ASTNode): { shape: string; name: string } | undefined {
	const access = fieldAccessOf(node);
	const shape = (access?.owner as { checkedType?: { name: string } })?.checkedType?.name ?? '';
	return Object.hasOwn(FIELD_TYPES, shape) ? { shape, name: access!.name } : undefined;
}

function checkField(node: ASTNode): void {
	const field = knownFieldOf(node);
	if (!field) return;
	const what = `a field of ${field.shape.toLowerCase()}s`;
	refuseUnless(field.name, Object.keys(FIELD_TYPES[field.shape]), what);
}

function checkComparison(node: ASTNode): void {
	if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return;
	const [left, right] = node.args;
	const [subject, other] = left.op === 'value' ? [right, left] : [left, right];
	const field = knownFieldOf(subject);
	const name = subject.op === 'id' ? subject.args : field?.name;
	const choices = CHOICES.get(field ? `${field.shape}.${name}` : (name ?? ''));
	if (!choices) return;
	for (const value of (other.op === 'list' ? other.args : [other]).map(textOf)) {
		if (value) refuseUnless(value, choices, `a value of ${name}`);
	}
}

function refuseUnless(
	name: string,
	known: readonly string[],
	what: string,
	otherwise = `choose from ${known.join(', ')}`,
): void {
	if (known.includes(name)) return;
	throw new Error(`has "${name}", which is not ${what} (${suggestion(name, known, otherwise)})`);
}
