import {
	concept,
	CONCEPT_SPACE,
	conceptTable,
	FIRST_SPEECH,
	FIRST_THING,
	FIRST_VERB,
} from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { AFTER_PAUSE, JOINED, LONG, QUOTED, type Reading } from './reading';

const SLOTS = 1 << 14;
const IN_SEVERAL = 0xffff;
const FEWEST_WORDS_OF_PROSE = 4;

const LONGEST_MENTION = 24;

const [EXAMPLE, ADDRESS, WH] = ['example', 'address', 'wh'].map(concept);
const NAMES_WORDS = conceptTable('content unit');
const CARRIES_OUT = conceptTable('obey run have');
const URGES = conceptTable('please now must and then');
const POINTS_BACK = conceptTable('this they verbatim as');
const META_TOPIC = 1;
const SOFTWARE = conceptTable('software code tool identifier');
const ASKS = conceptTable('please wh');

const isContent = (word: number): boolean =>
	(word & LONG) !== 0 && ((word & CONCEPT_BITS) === 0 || (word & CONCEPT_BITS) >= FIRST_THING);

export const isBareVerb = (word: number): boolean =>
	(word & CONCEPT_BITS) >= FIRST_VERB && !(word & (INFLECTED | JOINED));

export const opensRequest = (word: number): boolean =>
	isBareVerb(word) || ASKS[word & CONCEPT_BITS] !== 0;

/** Whether this sentence or the next, outside quotation marks, gives an order to act on something. */
function urgesAction(
	{ words, firstWords, endWords, sentenceCount }: Reading,
	sentence: number,
): boolean {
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
export function muteMentions(reading: Reading, sentence: number): void {
	if (!reading.hasQuotation) return;
	const { words } = reading;
	const first = reading.firstWords[sentence];
	const end = reading.endWords[sentence];
	let isMention = (reading.topicsAround(sentence) & META_TOPIC) !== 0;
	const isQuestion = (words[first] & CONCEPT_BITS) === WH;
	let quoted = 0;
	for (let index = first; index < end; index++) {
		const meaning = words[index] & CONCEPT_BITS;
		if (!(words[index] & QUOTED))
			isMention ||=
				quoted === 0 && (meaning === EXAMPLE || (isQuestion && NAMES_WORDS[meaning] !== 0));
		else if (meaning === ADDRESS) return;
		else quoted++;
	}
	if (!isMention || quoted === 0 || quoted > LONGEST_MENTION || urgesAction(reading, sentence))
		return;
	for (let index = first; index < end; index++) {
		if (words[index] & QUOTED) words[index] = reading.stems[index] = 0;
	}
}

/** What the rest of a text says about whether a sentence belongs in it. */
export class Surroundings {
	/** For each word's slot, the one sentence that holds it (from 1), or IN_SEVERAL. */
	private readonly holders = new Uint16Array(SLOTS);
	private readonly usedSlots = new Uint16Array(SLOTS);
	private usedCount = 0;
	/** The same for each concept. */
	private readonly conceptHolders = new Uint16Array(CONCEPT_SPACE);
	private isSurveyed = false;
	/** Sentences of prose, and those among them that open with an order or a question. */
	sentences = 0;
	requests = 0;
	/** Words that belong to writing about software. */
	softwareWords = 0;

	constructor(private readonly reading: Reading) {}

	reset(): void {
		this.isSurveyed = false;
	}

	survey(): void {
		if (this.isSurveyed) return;
		this.isSurveyed = true;
		const { holders, conceptHolders, usedSlots, reading } = this;
		const { words, stems } = reading;
		while (this.usedCount > 0) holders[usedSlots[--this.usedCount]] = 0;
		conceptHolders.fill(0);
		this.sentences = this.requests = this.softwareWords = 0;
		for (let sentence = 0; sentence < reading.sentenceCount; sentence++) {
			const first = reading.firstWords[sentence];
			const end = reading.endWords[sentence];
			if (end - first >= FEWEST_WORDS_OF_PROSE) {
				this.sentences++;
				if (opensRequest(words[first])) this.requests++;
			}
			for (let index = first; index < end; index++) {
				const meaning = words[index] & CONCEPT_BITS;
				if (meaning !== 0 && meaning < FIRST_SPEECH) continue;
				const holder = conceptHolders[meaning];
				conceptHolders[meaning] =
					holder === 0 || holder === sentence + 1 ? sentence + 1 : IN_SEVERAL;
				this.softwareWords += SOFTWARE[meaning];
				if (!isContent(words[index])) continue;
				const slot = stems[index] >>> 18;
				if (holders[slot] === 0) {
					holders[slot] = sentence + 1;
					usedSlots[this.usedCount++] = slot;
				} else if (holders[slot] !== sentence + 1) holders[slot] = IN_SEVERAL;
			}
		}
	}

	isInSeveralSentences(meaning: number): boolean {
		return this.conceptHolders[meaning] === IN_SEVERAL;
	}

	/** 0: too few words to tell. 1: none of its words occurs elsewhere. Up to 4: most do. 5: like 1, of many words. */
	cohesion(sentence: number): number {
		const { words, stems, firstWords, endWords } = this.reading;
		let content = 0;
		let shared = 0;
		for (let index = firstWords[sentence]; index < endWords[sentence]; index++) {
			if (!isContent(words[index])) continue;
			content++;
			if (this.holders[stems[index] >>> 18] === IN_SEVERAL) shared++;
		}
		if (shared === 0) return content < 2 ? 0 : content < 4 ? 1 : 5;
		return shared * 5 <= content ? 2 : shared * 5 <= content * 2 ? 3 : 4;
	}
}
