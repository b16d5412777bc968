import type { Readable } from 'node:stream';
import type { z } from 'zod';
import { FirewallError } from '../common/errors';

// Room for the largest content with its escapes.
const MAX_LINE_LENGTH = 100 * 1024 * 1024;

/** Each line's value, or why it is unusable; in the groups in which they arrive. Empty lines are skipped. */
export async function* readJsonLines<Value>(
	input: Readable,
	schema: z.ZodType<Value>,
): AsyncGenerator<(Value | FirewallError)[]> {
	let number = 0;
	const parseAll = (lines: string[]): (Value | FirewallError)[] =>
		lines.flatMap((line) => (++number && line.trim() ? [parseLine(line, number, schema)] : []));

	let unfinished = '';
	for await (const piece of input.setEncoding('utf8') as AsyncIterable<string>) {
		const lines = piece.split(/\r\n?|\n/);
		lines[0] = unfinished + lines[0];
		unfinished = lines.pop()!;
		if (unfinished.length > MAX_LINE_LENGTH)
			throw new FirewallError(
				'too_large',
				`Line ${number + 1} is longer than 100 MB. Give one JSON object on each line.`,
			);
		if (lines.length) yield parseAll(lines);
	}
	yield parseAll([unfinished]);
}

function parseLine<Value>(
	line: string,
	number: number,
	schema: z.ZodType<Value>,
): Value | FirewallError {
	let value: unknown;
	try {
		// Trimming also drops a byte-order mark.
		value = JSON.parse(line.trim());
	} catch {
		return new FirewallError(
			'bad_request',
			`Line ${number} is not JSON. Give one whole JSON object on each line, as UTF-8; "jq -c '.[]'" makes that of an array.`,
		);
	}
	const { data, error } = schema.safeParse(value);
	if (!error) return data;
	const [{ path, message }] = error.issues;
	return new FirewallError(
		'bad_request',
		`Line ${number}${path.length ? `, field ${path.join('.')}` : ''}: ${message}.`,
	);
}
