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
