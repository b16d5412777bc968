import type { Work } from '../common/work';
import { findInvisibleCharacters, MAY_BE_INVISIBLE } from './hidden-text/characters';
import { findHiddenMarkup } from './hidden-text/markup';
import { STEP } from './hidden-text/search';
import { joinOverlaps, type Range } from './span';

/** Sorted, disjoint ranges that a reader cannot see and a model would read. */
export function* findHiddenText(text: string): Work<Range[]> {
	// The quick test cannot pause, so a long text goes without it.
	const characters =
		text.length > STEP || MAY_BE_INVISIBLE.test(text) ? yield* findInvisibleCharacters(text) : [];
	const markup = text.includes('<') ? yield* findHiddenMarkup(text) : [];
	return markup.length === 0 ? characters : joinOverlaps(characters.concat(markup));
}
