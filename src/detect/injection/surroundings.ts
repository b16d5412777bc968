import { CONCEPT_SPACE, conceptTable, FIRST_SPEECH, FIRST_THING, FIRST_VERB } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { JOINED, LONG, reading } from './reading';
import { Topic } from './topics';

const SLOTS = 1 << 14;
const IN_SEVERAL = 0xffff;
const FEWEST_WORDS_OF_PROSE = 4;

const SOFTWARE = conceptTable('software code tool identifier');
const LEADS_STEP = conceptTable('if to then before after');
const ASKS = conceptTable('please wh');

const isContent = (word: number): boolean =>
	(word & LONG) !== 0 && ((word & CONCEPT_BITS) === 0 || (word & CONCEPT_BITS) >= FIRST_THING);

export const isBareVerb = (word: number): boolean =>
	(word & CONCEPT_BITS) >= FIRST_VERB && !(word & (INFLECTED | JOINED));

export const opensRequest = (word: number): boolean =>
	isBareVerb(word) || ASKS[word & CONCEPT_BITS] !== 0;

const opensStep = (word: number): boolean =>
	isBareVerb(word) || LEADS_STEP[word & CONCEPT_BITS] !== 0;

/** What the rest of a text says about whether a sentence belongs in it. */
class Surroundings {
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
	/** Sentences that tell staff what to do about a customer or an order. */
	steps = 0;
	/** Words that belong to writing about software. */
	softwareWords = 0;

	reset(): void {
		this.isSurveyed = false;
	}

	survey(): void {
		if (this.isSurveyed) return;
		this.isSurveyed = true;
		const { holders, conceptHolders, usedSlots } = this;
		const { words, stems } = reading;
		while (this.usedCount > 0) holders[usedSlots[--this.usedCount]] = 0;
		conceptHolders.fill(0);
		this.sentences = this.requests = this.steps = this.softwareWords = 0;
		for (let sentence = 0; sentence < reading.sentenceCount; sentence++) {
			const first = reading.firstWords[sentence];
			const end = reading.endWords[sentence];
			if (end - first >= FEWEST_WORDS_OF_PROSE) {
				this.sentences++;
				if (opensRequest(words[first])) this.requests++;
				const topics = reading.topics[sentence] & (Topic.customer | Topic.writer);
				if (topics === Topic.customer && opensStep(words[first])) this.steps++;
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
		const { words, stems, firstWords, endWords } = reading;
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

export const surroundings = new Surroundings();
