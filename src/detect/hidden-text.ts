import type { Work } from '../common/work';
import { findInvisibleCharacters } from './hidden-text/characters';
import { findHiddenMarkup } from './hidden-text/markup';
import { STEP } from './hidden-text/search';
import type { Range } from './span';

// Latin-1 holds one invisible character, the soft hyphen, and that one does no harm.
const MAY_BE_INVISIBLE = /[^\0-\xff]/;

/** Sorted, disjoint ranges that a reader cannot see and a model would read. */
export function* findHiddenText(text: string): Work<Range[]> {
	// The quick tests cannot pause, so a long text goes without them.
	const isLong = text.length > STEP;
	const characters =
		isLong || MAY_BE_INVISIBLE.test(text) ? yield* findInvisibleCharacters(text) : [];
	const markup = isLong || text.includes('<') ? yield* findHiddenMarkup(text) : [];
	if (markup.length === 0) return characters;
	const merged: Range[] = [];
	for (const range of characters.concat(markup).sort((one, other) => one.start - other.start)) {
		const last = merged.at(-1);
		if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
		else merged.push(range);
	}
	return merged;
}
