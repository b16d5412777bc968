import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from './random';

export function readLines(file: string): string[] {
	return readFileSync(join(__dirname, file), 'utf8')
		.split(/\r?\n/)
		.filter((line) => line && !line.startsWith('# '));
}

/** Splits "name: rest". */
export function splitName(line: string): [string, string] {
	const colon = line.indexOf(': ');
	return [line.slice(0, colon), line.slice(colon + 2)];
}

const SLOTS = new Map(readLines('text/slots.txt').map(splitName));
const INNERMOST_CHOICE = /\{([^{}]*\|[^{}]*)\}/;

/** One of the texts that a template stands for. */
export function expand(template: string, random: Random): string {
	let text = template;
	for (;;) {
		const filled = text.replace(/\{@(\w+)\}/g, (_, name: string) => `{${SLOTS.get(name)!}}`);
		if (filled === text) break;
		text = filled;
	}
	while (INNERMOST_CHOICE.test(text)) {
		text = text.replace(new RegExp(INNERMOST_CHOICE, 'g'), (_, choices: string) =>
			random.pick(choices.split('|')),
		);
	}
	return text.replaceAll('¶', '\n');
}
