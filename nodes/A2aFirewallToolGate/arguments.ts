import { isJsonObject, type Json, type JsonObject } from '../../src/common/json';

/** How a tool takes its arguments. It is saved with the execution, so it is plain data. */
export interface Signature {
	names: string[];
	defaults: JsonObject;
	/** The tool also takes arguments that its schema does not name. */
	isOpen: boolean;
	/** The tool reads its arguments with `$fromAI`, and not from its input item. */
	usesFromAi: boolean;
}

export interface ObjectSchema {
	properties?: Record<string, { default?: Json }>;
	additionalProperties?: unknown;
}

export function signatureOf(schema: ObjectSchema, nodeParameters: unknown): Signature {
	const properties = Object.entries(schema.properties ?? {});
	return {
		names: properties.map(([name]) => name),
		defaults: Object.fromEntries(
			properties.flatMap(([name, { default: value }]) =>
				value === undefined ? [] : [[name, value]],
			),
		),
		isOpen: schema.additionalProperties !== false,
		usesFromAi: /\$fromAI\s*\(/i.test(JSON.stringify(nodeParameters)),
	};
}

/**
 * What the tool will really get, so that this is what is judged. `item` is what n8n lays under the
 * arguments. Undeclared arguments are dropped, or they would replace the item's fields in `$json`.
 */
export function effectiveArguments(
	{ names, defaults, isOpen, usesFromAi }: Signature,
	proposed: JsonObject,
	item: JsonObject = {},
): JsonObject {
	const declared = (args: Json | undefined): JsonObject =>
		Object.fromEntries(
			Object.entries(isJsonObject(args) ? args : {}).filter(
				([name, value]) => names.includes(name) && !(usesFromAi && value === null),
			),
		);
	if (!usesFromAi) {
		const merged = { ...defaults, ...item, ...proposed };
		return isOpen ? merged : declared(merged);
	}
	// `$fromAI('amount')` reads `query.amount` before `amount`.
	const args = { ...defaults, ...declared(proposed) };
	return {
		...args,
		...declared(args.query),
		...(args.query !== undefined && { query: args.query }),
	};
}
