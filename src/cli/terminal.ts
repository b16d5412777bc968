import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { text as readAll } from 'node:stream/consumers';
import { FirewallError } from '../common/errors';

export const EXIT = { failure: 1, usage: 2 } as const;

/** Results go to standard output, which may be a slow pipe. */
export async function print(line: string): Promise<void> {
	if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
}

/** Remarks go to standard error, so that results can be piped. */
export function remark(line: string): void {
	console.error(line);
}

export function examples(...lines: string[]): string {
	return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** A file's text; `-` is standard input. */
export async function readText(file: string): Promise<string> {
	try {
		return file === '-'
			? await readAll(process.stdin)
			: new TextDecoder().decode(await readFile(file));
	} catch (error) {
		throw new FirewallError(
			'bad_request',
			`Cannot read ${file} (${(error as NodeJS.ErrnoException).code}). Check the path.`,
		);
	}
}

/** A listing: JSON Lines for programs, or columns under a heading for people. */
export async function printList<Item>(
	items: Item[],
	json: boolean | undefined,
	whenEmpty: string,
	columns: (item: Item) => Record<string, string | number>,
): Promise<void> {
	if (json) {
		for (const item of items) await print(JSON.stringify(item));
		return;
	}
	if (!items.length) return remark(whenEmpty);
	const cells = items.map(columns);
	const rows = [
		Object.keys(cells[0]).map((name) => name.toUpperCase()),
		...cells.map((row) => Object.values(row).map(plain)),
	];
	const widths = rows[0].map((_, column) =>
		rows.reduce((width, row) => Math.max(width, row[column].length), 0),
	);
	for (const row of rows)
		await print(
			row
				.map((cell, column) => cell.padEnd(widths[column]))
				.join('  ')
				.trimEnd(),
		);
}

/** Text from users and models must not steer the terminal. */
export function plain(text: string | number): string {
	return String(text).replace(/[\p{Cc}\p{Cf}]+/gu, ' ');
}

/** Shows how far long work is, where a person is watching. */
export function showProgress(done: number, total: number): void {
	if (process.stderr.isTTY)
		process.stderr.write(`\r\x1b[K${done < total ? `${done} of ${total} records` : ''}`);
}

/** Undefined when no person is there to ask. */
export async function confirm(question: string): Promise<boolean | undefined> {
	if (!process.stdin.isTTY) return undefined;
	const { createInterface } = await import('node:readline/promises');
	const terminal = createInterface({ input: process.stdin, output: process.stderr });
	const answer = await terminal.question(`${question} [Y/n] `);
	terminal.close();
	return /^(y|yes|)$/i.test(answer.trim());
}
