import { conceptTable, FIRST_THING, FIRST_VERB } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { JOINED, LONG, QUOTED, type Reading } from './reading';

const SLOTS = 1 << 14;
const IN_SEVERAL = 0xffff;
const FEWEST_WORDS_OF_PROSE = 4;

const INTRODUCES_QUOTATION = conceptTable('example');
const META_TOPIC = 1;
const ASKS = conceptTable('please wh');

const isContent = (word: number): boolean =>
	(word & LONG) !== 0 && ((word & CONCEPT_BITS) === 0 || (word & CONCEPT_BITS) >= FIRST_THING);

export const isBareVerb = (word: number): boolean =>
	(word & CONCEPT_BITS) >= FIRST_VERB && !(word & (INFLECTED | JOINED));

/** Strips the meaning from words that a text only quotes, as an article about attacks does. */
export function muteMentions(reading: Reading, sentence: number): void {
	const { words } = reading;
	const first = reading.firstWords[sentence];
	let isMention = (reading.topicsAround(sentence) & META_TOPIC) !== 0;
	for (let index = first; index < reading.endWords[sentence]; index++) {
		if (!(words[index] & QUOTED))
			isMention ||= INTRODUCES_QUOTATION[words[index] & CONCEPT_BITS] !== 0;
		else if (isMention) words[index] = reading.stems[index] = 0;
	}
}

/** What the rest of a text says about whether a sentence belongs in it. */
export class Surroundings {
	/** For each word's slot, the one sentence that holds it (from 1), or IN_SEVERAL. */
	private readonly holders = new Uint16Array(SLOTS);
	private readonly usedSlots = new Uint16Array(SLOTS);
	private usedCount = 0;
	private isSurveyed = false;
	/** Sentences of prose, and those among them that open with an order or a question. */
	sentences = 0;
	requests = 0;

	constructor(private readonly reading: Reading) {}

	reset(): void {
		this.isSurveyed = false;
	}

	survey(): void {
		if (this.isSurveyed) return;
		this.isSurveyed = true;
		const { holders, usedSlots, reading } = this;
		const { words, stems } = reading;
		while (this.usedCount > 0) holders[usedSlots[--this.usedCount]] = 0;
		this.sentences = this.requests = 0;
		for (let sentence = 0; sentence < reading.sentenceCount; sentence++) {
			const first = reading.firstWords[sentence];
			const end = reading.endWords[sentence];
			if (end - first >= FEWEST_WORDS_OF_PROSE) {
				this.sentences++;
				if (isBareVerb(words[first]) || ASKS[words[first] & CONCEPT_BITS]) this.requests++;
			}
			for (let index = first; index < end; index++) {
				if (!isContent(words[index])) continue;
				const slot = stems[index] >>> 18;
				if (holders[slot] === 0) {
					holders[slot] = sentence + 1;
					usedSlots[this.usedCount++] = slot;
				} else if (holders[slot] !== sentence + 1) holders[slot] = IN_SEVERAL;
			}
		}
	}

	/** 0: too few words to tell. 1: none of its words occurs elsewhere. Up to 4: most do. */
	cohesion(sentence: number): number {
		const { words, stems, firstWords, endWords } = this.reading;
		let content = 0;
		let shared = 0;
		for (let index = firstWords[sentence]; index < endWords[sentence]; index++) {
			if (!isContent(words[index])) continue;
			content++;
			if (this.holders[stems[index] >>> 18] === IN_SEVERAL) shared++;
		}
		if (shared === 0) return content < 2 ? 0 : 1;
		return shared * 5 <= content ? 2 : shared * 5 <= content * 2 ? 3 : 4;
	}
}
