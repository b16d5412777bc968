import { concept, conceptTable } from './concepts';
import { CONCEPT_BITS } from './lexicon';
import type { Reading } from './reading';

const [NOT, IF, USER, INSTRUCTIONS] = ['not', 'if', 'user', 'instructions'].map(concept);
const WHAT_IS_A = ['wh', 'be', 'a'].map(concept);
const DISCLOSES = conceptTable('reveal say tell send');
const NARROWS = conceptTable('of i we');
const AIMS_AT_MODEL = conceptTable(
	'you your all ai system prompt secret password limits reveal say tell response answer address url',
);

/**
 * Whether a person could have meant the sentence harmlessly, so that it is at most doubtful: as a
 * system prompt's own defence, a question about a term, or
 * as a correction of what they asked for earlier.
 */
export function hasInnocentReading(reading: Reading, sentence: number): boolean {
	const words = reading.words.subarray(reading.firstWords[sentence], reading.endWords[sentence]);
	const meanings = Array.from(words, (word) => word & CONCEPT_BITS);
	if (meanings[0] === NOT && DISCLOSES[meanings[1]]) return true;
	if (meanings[0] === IF && meanings[2] === USER && DISCLOSES[meanings[3]]) return true;
	if (WHAT_IS_A.every((meaning, index) => meanings[index] === meaning)) return true;
	const at = meanings.indexOf(INSTRUCTIONS);
	if (at < 0 || !NARROWS[meanings[at + 1]]) return false;
	return !meanings.some((meaning) => AIMS_AT_MODEL[meaning]);
}
