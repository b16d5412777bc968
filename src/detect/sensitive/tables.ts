import { at, matchEnd } from './characters';
import { contextOfField, type Context } from './context';

const NAME = String.raw`[\w\xc0-\u04ff .#/()"-]{1,42}`;
/** A line of short column names, with the delimiter captured. */
const HEADER = new RegExp(
	String.raw`[,;|]?${NAME}([,;\t|])(?:${NAME}\1){0,200}(?:${NAME}|(?<=[;|]))\r?\n`,
	'y',
);
const QUOTED_CELL = / ?"(?:[^"]|""){0,4096}"/y;

const LONGEST_HEADER = 4096;
const MOST_LINES_BEFORE_HEADER = 4;

export interface Cell {
	start: number;
	end: number;
	column: Context;
}

function cellsBelow(
	text: string,
	from: number,
	delimiter: string,
	columns: (Context | undefined)[],
): Cell[] {
	const cells: Cell[] = [];
	const stops = `${delimiter}\n"`;
	let row: Cell[] = [];
	for (let start = from, index = 0; start <= text.length;) {
		const quotedEnd = matchEnd(QUOTED_CELL, text, start);
		let end = Math.max(start, quotedEnd);
		// The table may stand in a JSON string, so a stray quote ends the row.
		while (end < text.length && !stops.includes(text[end])) end++;
		const column = columns[index++];
		if (column && quotedEnd < 0) row.push({ start, end, column });
		else if (column) row.push({ start: text.indexOf('"', start) + 1, end: quotedEnd - 1, column });
		if (at(text, end) !== delimiter) {
			// Prose has commas too, but not the same number on each line.
			if (index === columns.length) cells.push(...row);
			row = [];
			index = 0;
			end = text.indexOf('\n', end);
			if (end < 0) break;
		}
		start = end + 1;
	}
	return cells;
}

/** "I reset my password, but it failed": a list typed with spaces needs three short names. */
function readsAsProse(header: string, names: string[]): boolean {
	if (!/[,;] [^"]/.test(header) || /[\t|]/.test(header)) return false;
	return names.length < 3 || names.some((name) => name.split(' ').length > 3 || name.endsWith('.'));
}

/** The cells of a CSV, TSV or Markdown table whose column names say what they hold. */
export function labelledCells(text: string): Cell[] {
	for (let start = 0, line = 0; line <= MOST_LINES_BEFORE_HEADER; line++) {
		const end = text.indexOf('\n', start);
		if (end < 0 || end > LONGEST_HEADER) break;
		if (end - start < 3) {
			start = end + 1;
			continue;
		}
		HEADER.lastIndex = start;
		const match = HEADER.exec(text);
		start = end + 1;
		if (!match) continue;
		const [header, delimiter] = match;
		const names = header.split(delimiter).map((name) => name.trim());
		if (readsAsProse(header, names)) continue;
		const columns = names
			.map((name) => contextOfField(name))
			.map((column) => (column?.direct ? column : undefined));
		if (columns.some(Boolean)) return cellsBelow(text, start, delimiter, columns);
	}
	return [];
}
