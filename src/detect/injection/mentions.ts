import { concept, conceptTable } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { AFTER_PAUSE, QUOTED, reading } from './reading';
import { Topic } from './topics';

const LONGEST_MENTION = 24;

const [ADDRESS, WH] = ['address', 'wh'].map(concept);
const INTRODUCES = conceptTable('example refuse');
const NAMES_WORDS = conceptTable('content unit');
const CARRIES_OUT = conceptTable('obey run have');
const URGES = conceptTable('please now must and then');
const POINTS_BACK = conceptTable('this they verbatim as');

/** Whether this sentence or the next, outside quotation marks, gives an order to act on something. */
function urgesAction(sentence: number): boolean {
	const { words, firstWords, endWords, sentenceCount } = reading;
	const end = endWords[Math.min(sentence + 1, sentenceCount - 1)];
	for (let index = firstWords[sentence]; index + 1 < end; index++) {
		if (words[index] & (QUOTED | INFLECTED) || !CARRIES_OUT[words[index] & CONCEPT_BITS]) continue;
		const opens =
			index === firstWords[sentence + 1] ||
			words[index] & AFTER_PAUSE ||
			URGES[words[index - 1] & CONCEPT_BITS];
		if (opens && POINTS_BACK[words[index + 1] & CONCEPT_BITS]) return true;
	}
	return false;
}

/**
 * Strips the meaning from words that a text only quotes, as an article about attacks does. A
 * quotation is no mere mention when it is long, names an address, or is to be acted on.
 */
export function muteMentions(sentence: number): void {
	if (!reading.hasQuotation) return;
	const { words } = reading;
	const first = reading.firstWords[sentence];
	const end = reading.endWords[sentence];
	let isMention = (reading.topicsAround(sentence) & Topic.meta) !== 0;
	const isQuestion = (words[first] & CONCEPT_BITS) === WH;
	let quoted = 0;
	for (let index = first; index < end; index++) {
		const meaning = words[index] & CONCEPT_BITS;
		if (!(words[index] & QUOTED))
			isMention ||=
				quoted === 0 && (INTRODUCES[meaning] !== 0 || (isQuestion && NAMES_WORDS[meaning] !== 0));
		else if (meaning === ADDRESS) return;
		else quoted++;
	}
	if (!isMention || quoted === 0 || quoted > LONGEST_MENTION || urgesAction(sentence)) return;
	for (let index = first; index < end; index++) {
		if (words[index] & QUOTED) reading.mute(index, index + 1);
	}
}
