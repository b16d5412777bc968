import { createSensitiveFinder } from '../../../src/detect/sensitive';

export const find = createSensitiveFinder();

/** The text with each finding written as «type|value». */
export function mark(text: string, field?: string, parent?: string, finder = find): string {
	return finder(text, field, parent).reduceRight(
		(marked, { start, end, type }) =>
			`${marked.slice(0, start)}«${type}|${text.slice(start, end)}»${marked.slice(end)}`,
		text,
	);
}

export const unmark = (marked: string): string => marked.replace(/«\w+\||»/g, '');

/** One test for each line: exactly the marked values are found in it. `⏎` is a line break. */
export function itMarks(lines: string): void {
	const cases = lines.trim().split(/\n\s*/);
	it.each(cases)('%s', (line) => {
		const marked = line.replaceAll('⏎', '\n');
		expect(mark(unmark(marked))).toBe(marked);
	});
}
