import type { Work } from '../common/work';
import { joinOverlaps, type Range } from './span';

export const SLICE_LENGTH = 64 * 1024;
const CONTEXT_BEFORE = 1024;
// The longest thing that must be seen whole is a private key.
const CONTEXT_AFTER = 14 * 1024;

/** Runs a finder over a long text piece by piece, with a pause after each. */
export function* findInSlices<Found extends Range>(
	text: string,
	find: (slice: string) => Found[],
	{ join = true } = {},
): Work<Found[]> {
	const all: Found[] = [];
	for (let start = 0; start < text.length; start += SLICE_LENGTH) {
		const offset = Math.max(0, start - CONTEXT_BEFORE);
		for (const found of find(text.slice(offset, start + SLICE_LENGTH + CONTEXT_AFTER))) {
			const at = found.start + offset;
			// What begins in the context belongs to the slice before or after, which sees it whole.
			if (at < start || at >= start + SLICE_LENGTH) continue;
			all.push({ ...found, start: at, end: found.end + offset });
		}
		yield;
	}
	return join ? joinOverlaps(all) : all;
}

/** The text with each of these sorted, disjoint ranges replaced. */
export function replaceRanges<Found extends Range>(
	text: string,
	ranges: Found[],
	replacement: (range: Found) => string,
): string {
	let result = '';
	let copied = 0;
	for (const range of ranges) {
		result += text.slice(copied, range.start) + replacement(range);
		copied = range.end;
	}
	return result + text.slice(copied);
}
