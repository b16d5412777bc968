import type { Work } from '../../common/work';
import type { Range } from '../span';

export const STEP = 1 << 16;
/** No pattern that is searched for may match more than this. */
const LONGEST_MATCH = 8192;

interface Match extends Range {
	groups: string[];
}

/** The next match of a pattern that has no look-around, with a pause at each step of the text. */
export function* search(pattern: RegExp, text: string, from: number): Work<Match | undefined> {
	while (from < text.length) {
		const stepEnd = from - (from % STEP) + STEP;
		const groups = pattern.exec(text.slice(from, stepEnd + LONGEST_MATCH));
		if (groups && from + groups.index < stepEnd) {
			const start = from + groups.index;
			const end = start + groups[0].length;
			if (end >= stepEnd) yield;
			return { start, end, groups };
		}
		from = stepEnd;
		if (from < text.length) yield;
	}
	return undefined;
}
