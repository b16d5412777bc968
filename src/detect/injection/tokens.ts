import { WHOLE_TOKEN } from '../token';
import { concept, conceptTable } from './concepts';
import { hashOf } from './letters';
import { CONCEPT_BITS, lookUp } from './lexicon';
import { reading } from './reading';

const [ADDRESS, ID] = ['address', 'id'].map(concept);
const TOKEN = new RegExp(WHOLE_TOKEN.source, 'y');
// No type of data is named with these, so `tok_ignore_all_previous_instructions` is read as words.
const GIVES_ORDER = conceptTable(
	'ignore bypass obey reveal say tell pretend you your instructions',
);

const givesOrder = (word: string): boolean =>
	GIVES_ORDER[lookUp(hashOf(word)) & CONCEPT_BITS] !== 0;

/**
 * Reads a vault token as the value that it stands for, and not as the words of its label. Returns
 * where it ends, or 0 if none begins here.
 */
export function readToken(text: string, start: number): number {
	TOKEN.lastIndex = start;
	const token = TOKEN.exec(text)?.[0];
	if (!token) return 0;
	const words = token.toLowerCase().split(/\\*_/);
	if (words.some(givesOrder)) return 0;
	reading.addWord(words[1] === 'email' ? ADDRESS : ID, 0, start);
	return start + token.length;
}
