import { FirewallError } from '../../src/common/errors';
import type { NodeContext } from './engine';
import { ownField } from './items';

/** A parameter's value for the item at an index. Throws `FirewallError`. */
export type Reader<Value> = (itemIndex: number) => Value;

const FIELD_EXPRESSION = /^=\{\{\s*\$json((?:\.[A-Za-z_]\w*)*)\s*\}\}$/;
const SINGLE_EXPRESSION = /^=\{\{(?:(?!\}\}).)*\}\}$/s;

/** The parameter as it was saved, with its expressions unevaluated. */
export function savedValue(context: NodeContext, name: string): unknown {
	return context.getNodeParameter(name, 0, null, { rawExpressions: true }) ?? undefined;
}

export function isLeftEmpty(saved: unknown): boolean {
	return saved === undefined || (typeof saved === 'string' && /^=?\s*$/.test(saved));
}

/** The keys that a plain `{{ $json.a.b }}` reads. */
export function fieldPathOf(saved: unknown): string[] | undefined {
	if (typeof saved !== 'string') return undefined;
	return FIELD_EXPRESSION.exec(saved)?.[1].split('.').slice(1);
}

/**
 * n8n takes several times longer over one expression than the firewall over a whole item. So a
 * fixed value is read once, and a plain `{{ $json.field }}` straight from the item.
 */
export function valueReader(context: NodeContext, name: string, label: string): Reader<unknown> {
	const saved = savedValue(context, name);
	if (!hasExpression(saved)) return () => saved;

	const evaluate: Reader<unknown> = (itemIndex) => {
		try {
			return context.getNodeParameter(name, itemIndex, null, { skipValidation: true });
		} catch (error) {
			throw expressionFailed(label, error);
		}
	};
	const path = fieldPathOf(saved);
	if (!path) return evaluate;
	const items = context.getInputData();
	return (itemIndex) => ownField(items[itemIndex]?.json, path) ?? evaluate(itemIndex);
}

/** Reads a name, an ID or a URL: undefined if left empty, and an error if it yields nothing. */
export function textReader(
	context: NodeContext,
	name: string,
	label: string,
): Reader<string | undefined> {
	if (isLeftEmpty(savedValue(context, name))) return () => undefined;
	const read = valueReader(context, name, label);
	return (itemIndex) => {
		const value = read(itemIndex) ?? '';
		if (typeof value === 'object') {
			throw badParameter(`"${label}" must be text, and its expression gives a list or an object.`);
		}
		const text = String(value).trim();
		if (!text) throw yieldsNothing(label);
		return text;
	};
}

/** Reads names that are given as a list, or as text with commas, semicolons or line breaks. */
export function listReader(
	context: NodeContext,
	name: string,
	label: string,
): Reader<string[] | undefined> {
	const saved = savedValue(context, name);
	if (!hasExpression(saved)) {
		const names = toNames(saved);
		return () => names;
	}
	const read = valueReader(context, name, label);
	return (itemIndex) => {
		const names = toNames(read(itemIndex));
		if (!names && !isLeftEmpty(saved)) throw yieldsNothing(label);
		return names;
	};
}

/** Reads what is to be judged. There is no reader if the parameter was left empty. */
export function contentReader(
	context: NodeContext,
	name: string,
	label: string,
): Reader<unknown> | undefined {
	const saved = savedValue(context, name);
	if (isLeftEmpty(saved)) return undefined;
	const read = valueReader(context, name, label);
	// In a template, n8n turns a missing field into empty text; a lone expression keeps them apart.
	const mayBeBlank = SINGLE_EXPRESSION.test(String(saved));
	return (itemIndex) => {
		const value = read(itemIndex);
		const isBlank = typeof value === 'string' && !mayBeBlank && !value.trim();
		if (value === undefined || value === null || isBlank) throw yieldsNothing(label);
		return value;
	};
}

export function badParameter(message: string): FirewallError {
	return new FirewallError('bad_request', message);
}

function toNames(value: unknown): string[] | undefined {
	const names = String(value ?? '')
		.split(/[,;\n]/)
		.map((name) => name.trim())
		.filter(Boolean);
	return names.length > 0 ? names : undefined;
}

function hasExpression(saved: unknown): boolean {
	if (typeof saved === 'string') return saved.startsWith('=');
	return typeof saved === 'object' && saved !== null && Object.values(saved).some(hasExpression);
}

function yieldsNothing(label: string): FirewallError {
	return badParameter(
		`The expression in "${label}" gives nothing for this item. Check that the field it names exists, or leave "${label}" empty.`,
	);
}

function expressionFailed(label: string, error: unknown): FirewallError {
	// Messages about other nodes name only those nodes. Any other message may quote the item.
	const { context, message } = Object(error) as { context?: { nodeCause?: string } } & Error;
	const cause = context?.nodeCause ? ` (${message})` : '';
	return badParameter(
		`The expression in "${label}" failed for this item${cause}. Open the node to see its preview, and correct it.`,
	);
}
