import { isJsonObject, type Json, type JsonObject } from '../../common/json';

const LONG_NUMBER = /\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Writes an edited value, with the digits of `original` for ids too long for a JavaScript number. */
export function rewriteJson(value: Json, original: string): string {
	const text = JSON.stringify(value);
	if (!hasLongNumber(value)) return text;
	const spellings = new Map<string, string[]>();
	for (const [literal] of original.matchAll(STRING_OR_NUMBER)) {
		if (literal.startsWith('"') || !LONG_NUMBER.test(literal)) continue;
		const rounded = String(Number(literal));
		if (!spellings.has(rounded)) spellings.set(rounded, []);
		spellings.get(rounded)?.push(literal);
	}
	if (!spellings.size) return text;
	return text.replace(STRING_OR_NUMBER, (literal) => spellings.get(literal)?.shift() ?? literal);
}

function hasLongNumber(value: Json): boolean {
	if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
	return typeof value === 'object' && value !== null && Object.values(value).some(hasLongNumber);
}

/** Call it before editing the value. The result gives the original text unless the value changed. */
export function textAfterEdits(value: Json, original: string): () => string {
	const before = JSON.stringify(value);
	return () => (JSON.stringify(value) === before ? original : rewriteJson(value, original));
}

export function objectOf(value: Json | undefined): JsonObject {
	return isJsonObject(value) ? value : {};
}

/** The objects of a list. A lone object counts as a list of one, as some servers take it so. */
export function objectsOf(value: Json | undefined): JsonObject[] {
	if (Array.isArray(value)) return value.filter(isJsonObject);
	return isJsonObject(value) ? [value] : [];
}

export function stringOf(value: Json | undefined): string {
	return typeof value === 'string' ? value : '';
}

/** Google's and A2A's servers take a field in snake case too. */
export function eitherCase(holder: JsonObject, name: string): Json | undefined {
	return holder[name] ?? holder[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}
