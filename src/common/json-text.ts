import type { Work } from './work';

/** Larger content is worth `writeJson`. */
export const WRITE_AT_ONCE_BYTES = 512 * 1024;
const PIECE_LENGTH = 128 * 1024;

/** `JSON.stringify` in pieces, with pauses: at 16 MB one call would hold the event loop too long. */
export function* writeJson(root: object, write: (piece: string) => void): Work<void> {
	let buffer = '';
	function* flush(): Work<void> {
		write(buffer);
		buffer = '';
		yield;
	}
	function* add(value: unknown): Work<void> {
		if (typeof value === 'string') {
			buffer += '"';
			for (let start = 0; start < value.length; start += PIECE_LENGTH) {
				buffer += JSON.stringify(value.slice(start, start + PIECE_LENGTH)).slice(1, -1);
				yield* flush();
			}
			buffer += '"';
			return;
		}
		const isArray = Array.isArray(value);
		let separator = '';
		buffer += isArray ? '[' : '{';
		for (const key of isArray ? value.keys() : Object.keys(value as object)) {
			const entry = (value as Record<string, unknown>)[key];
			if (entry === undefined && !isArray) continue;
			buffer += isArray ? separator : `${separator}${JSON.stringify(key)}:`;
			separator = ',';
			if (isBulky(entry)) yield* add(entry);
			else buffer += jsonText(entry ?? null);
			if (buffer.length > PIECE_LENGTH) yield* flush();
		}
		buffer += isArray ? ']' : '}';
	}
	yield* add(root);
	write(buffer);
}

function isBulky(value: unknown): boolean {
	if (typeof value === 'string') return value.length > PIECE_LENGTH;
	return (
		typeof value === 'object' &&
		value !== null &&
		typeof (value as { toJSON?: unknown }).toJSON !== 'function'
	);
}

/** `JSON.stringify`, also for the big integers that database nodes put in items. */
export function jsonText(value: unknown): string {
	try {
		return JSON.stringify(value);
	} catch {
		return JSON.stringify(value, (_, entry: unknown) =>
			typeof entry === 'bigint' ? String(entry) : entry,
		);
	}
}
