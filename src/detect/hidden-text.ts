import type { Work } from '../common/work';
import type { Range } from './span';

/** Sorted, disjoint ranges that a reader cannot see and a model would read. */
export function* findHiddenText(text: string): Work<Range[]> {
	const ranges: Range[] = [];
	for (const match of text.matchAll(/[\u200b\u202d\u202e\u2060\ufeff]+/g)) {
		ranges.push({ start: match.index, end: match.index + match[0].length });
		if (ranges.length % 4096 === 0) yield;
	}
	return ranges;
}
