/** Three significant digits. */
export function figure(value: number): string {
	return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function duration(milliseconds: number): string {
	const size = Math.abs(milliseconds);
	if (size < 1) return `${figure(milliseconds * 1000)} µs`;
	return size < 1000 ? `${figure(milliseconds)} ms` : `${figure(milliseconds / 1000)} s`;
}

/** Prints a Markdown table. */
export function printTable(headings: string[], rows: Array<Array<string | number>>): void {
	for (const row of [headings, headings.map(() => '---'), ...rows]) {
		const cells = row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell));
		console.log(`| ${cells.join(' | ')} |`);
	}
	console.log();
}
