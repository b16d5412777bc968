import type { Work } from '../common/work';
import { findInvisibleCharacters, INVISIBLE } from './hidden-text/characters';
import { findHiddenMarkup } from './hidden-text/markup';
import { STEP } from './hidden-text/search';
import { joinOverlaps } from './literals';
import type { Range } from './span';

// These quick tests cannot pause, so a long text goes without them.
const mayHoldCharacters = (text: string): boolean => text.length > STEP || INVISIBLE.test(text);
const mayHoldMarkup = (text: string): boolean => text.length > STEP || text.includes('<');

/** False for nearly every text, and far cheaper than starting the search. */
export const mayHideText = (text: string): boolean =>
	mayHoldMarkup(text) || mayHoldCharacters(text);

/** Sorted, disjoint ranges that a reader cannot see and a model would read. */
export function* findHiddenText(text: string): Work<Range[]> {
	const characters = mayHoldCharacters(text) ? yield* findInvisibleCharacters(text) : [];
	const markup = mayHoldMarkup(text) ? yield* findHiddenMarkup(text) : [];
	return markup.length === 0 ? characters : joinOverlaps(characters.concat(markup));
}
