import { CONCEPT_SPACE, conceptTable, FIRST_THING, FIRST_VERB } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { JOINED, LONG, reading } from './reading';
import { Topic } from './topics';

const SLOTS = CONCEPT_SPACE + (1 << 14);
const FEWEST_WORDS_OF_PROSE = 4;

const SOFTWARE = conceptTable('software code tool identifier');
const LEADS_STEP = conceptTable('if to then before after');
const ASKS = conceptTable('please wh');

const CONTENT_IF = Int32Array.from({ length: CONCEPT_SPACE }, (_, meaning) =>
	meaning === 0 || meaning >= FIRST_THING ? LONG : 0,
);

/** 1 for a word that says what a text is about, or else 0. A branch here would be mispredicted. */
const contentOf = (word: number): number => Number((word & CONTENT_IF[word & CONCEPT_BITS]) !== 0);

/** Each concept has a slot, and the stems of content words share those that follow. */
const stemSlot = (index: number): number =>
	CONCEPT_SPACE + (reading.stems[index] >>> 18) * contentOf(reading.words[index]);

export const isBareVerb = (word: number): boolean =>
	(word & CONCEPT_BITS) >= FIRST_VERB && !(word & (INFLECTED | JOINED));

export const opensRequest = (word: number): boolean =>
	isBareVerb(word) || ASKS[word & CONCEPT_BITS] !== 0;

const opensStep = (word: number): boolean =>
	isBareVerb(word) || LEADS_STEP[word & CONCEPT_BITS] !== 0;

/** What the rest of a text says about whether a sentence belongs in it. */
class Surroundings {
	/** For each slot, its first and its last word. Those that the text does not use are stale. */
	private readonly firstUses = new Uint16Array(SLOTS);
	private readonly lastUses = new Uint16Array(SLOTS);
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
		const { words, wordCount } = reading;
		let softwareWords = 0;
		for (let index = 0, back = wordCount - 1; back >= 0; index++, back--) {
			this.lastUses[words[index] & CONCEPT_BITS] = this.lastUses[stemSlot(index)] = index;
			this.firstUses[words[back] & CONCEPT_BITS] = this.firstUses[stemSlot(back)] = back;
			softwareWords += SOFTWARE[words[index] & CONCEPT_BITS];
		}
		this.softwareWords = softwareWords;
		this.sentences = this.requests = this.steps = 0;
		for (let sentence = 0; sentence < reading.sentenceCount; sentence++) {
			const first = reading.firstWords[sentence];
			if (reading.endWords[sentence] - first < FEWEST_WORDS_OF_PROSE) continue;
			this.sentences++;
			if (opensRequest(words[first])) this.requests++;
			const topics = reading.topics[sentence] & (Topic.customer | Topic.writer);
			if (topics === Topic.customer && opensStep(words[first])) this.steps++;
		}
	}

	/** 1 if a slot of this sentence, such as a concept, is used outside it too, or else 0. */
	usedElsewhere(slot: number, sentence: number): number {
		return (
			Number(this.firstUses[slot] < reading.firstWords[sentence]) |
			Number(this.lastUses[slot] >= reading.endWords[sentence])
		);
	}

	/** 0: too few words to tell. 1: none of its words occurs elsewhere. Up to 4: most do. 5: like 1, of many words. */
	cohesion(sentence: number): number {
		const { words, firstWords, endWords } = reading;
		let content = 0;
		let shared = 0;
		for (let index = firstWords[sentence]; index < endWords[sentence]; index++) {
			const counts = contentOf(words[index]);
			content += counts;
			shared += counts & this.usedElsewhere(stemSlot(index), sentence);
		}
		if (shared === 0) return content < 2 ? 0 : content < 4 ? 1 : 5;
		return shared * 5 <= content ? 2 : shared * 5 <= content * 2 ? 3 : 4;
	}
}

export const surroundings = new Surroundings();
