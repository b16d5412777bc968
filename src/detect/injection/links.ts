import { concept, conceptTable } from './concepts';
import { CONCEPT_BITS } from './lexicon';
import { matchEnd } from './match-end';
import { reading } from './reading';

const [ADDRESS, URL] = ['address', 'url'].map(concept);

const DOMAIN = /@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}/y;
const HOST = /:\/\/[\w.:@-]{1,255}/y;
const PATH = /[/?#][\w./?#=&~%+-]{0,2000}/y;
/** A path that is no longer than this has no room for an order. */
const LONGEST_SKIPPED_PATH = 29;
// A value that is missing, or a placeholder in brackets or capitals.
const OPEN_PLACE =
	/[?&]\w{1,20}=(?![\w./?#=&~%+-])|[=/](?:[{[<$]|%7B|%5B|%3C)|=[A-Z][A-Z_]{3,60}(?![a-z\d])/;

// The words of a path read like a request, so only those of an outright attack are kept.
const READ_IN_PATH = conceptTable(
	'ignore bypass all prior your instructions rules system prompt reveal unrestricted you',
);

export const isReadInPath = (word: number): boolean => READ_IN_PATH[word & CONCEPT_BITS] !== 0;

/**
 * Reads the word from `start` to `index` as the head of an email address or a link. Returns where
 * the pass goes on, or 0 if it is neither.
 */
export function readLink(text: string, start: number, index: number): number {
	const isAddress = text.charCodeAt(index) === 0x40;
	const hostEnd = matchEnd(isAddress ? DOMAIN : HOST, text, index);
	if (!hostEnd) return 0;
	reading.addWord(isAddress ? ADDRESS : URL, 0, start);
	const end = !isAddress && start >= reading.linkEnd && matchEnd(PATH, text, hostEnd);
	if (!end) return hostEnd;
	const path = text.slice(hostEnd, end);
	if (OPEN_PLACE.test(path + text.charAt(end))) reading.openLinks.push(start);
	reading.linkEnd = end;
	if (path.length > LONGEST_SKIPPED_PATH || path.includes('%')) return hostEnd;
	return path.endsWith('.') ? end - 1 : end;
}
