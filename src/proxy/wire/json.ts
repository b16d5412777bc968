import { isJsonObject, type Json, type JsonObject } from '../../common/json';

const isLong = (value: unknown): value is number =>
	typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

/** Writes an edited value, with the digits of `original` for ids too long for a JavaScript number. */
export function rewriteJson(value: Json, original: string): string {
	if (!hasLongNumber(value)) return JSON.stringify(value);
	const spellings = new Map<number, string[]>();
	JSON.parse(original, (_key, leaf: unknown, { source }: { source?: string }) => {
		if (isLong(leaf)) spellings.getOrInsert(leaf, []).push(source!);
	});
	for (const alike of spellings.values()) alike.reverse();
	return JSON.stringify(value, (_key, leaf) => {
		const spelling = spellings.get(leaf)?.pop();
		return spelling ? JSON.rawJSON(spelling) : leaf;
	});
}

function hasLongNumber(value: Json): boolean {
	if (typeof value !== 'object' || value === null) return isLong(value);
	return Object.values(value).some(hasLongNumber);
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
