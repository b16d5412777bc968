import { concept, CONCEPT_SPACE, conceptTable } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { AFTER_PAUSE, reading } from './reading';

export interface Phrase {
	/**
	 * Concepts in order. `a|b` is either one, and a number is how many other words may come between.
	 * After a leading `!`, the first word must open a clause, as an order does.
	 */
	pattern: string;
	/** Concepts that may not come between. */
	notAcross?: string;
	/** Concepts that, anywhere in the sentence, show it to be about something else. */
	unless?: string;
}

/** A phrase that was found, and its words: the first, and the one after the last. */
export interface Found<Kind> {
	phrase: Kind;
	start: number;
	end: number;
}

interface Compiled<Kind> {
	phrase: Kind;
	rank: number;
	opensClause: boolean;
	steps: Uint8Array[];
	gaps: number[];
	unless: number[];
}

const [FITS, BLOCKS] = [1, 2];
const LEADS_ORDER = conceptTable('please and then must now instead only have');

const conceptsIn = (names?: string): number[] => names?.split(/[ |]/).map(concept) ?? [];

function compile<Kind extends Phrase>(phrase: Kind, rank: number): Compiled<Kind> {
	const parts = phrase.pattern.replace('!', '').split(' ');
	const blocking = conceptsIn(phrase.notAcross);
	return {
		phrase,
		rank,
		opensClause: phrase.pattern.startsWith('!'),
		steps: parts
			.filter((_, index) => index % 2 === 0)
			.map((names) => {
				const step = new Uint8Array(CONCEPT_SPACE);
				for (const meaning of blocking) step[meaning] = BLOCKS;
				for (const meaning of conceptsIn(names)) step[meaning] |= FITS;
				return step;
			}),
		gaps: parts.filter((_, index) => index % 2 === 1).map(Number),
		unless: conceptsIn(phrase.unless),
	};
}

/** Where the steps from this one on end, or 0 if they do not match. */
function endOfSteps(
	words: Uint16Array,
	index: number,
	end: number,
	compiled: Compiled<unknown>,
	step: number,
): number {
	if (step === compiled.steps.length) return index;
	const concepts = compiled.steps[step];
	const last = Math.min(end - 1, index + compiled.gaps[step - 1]);
	for (let at = index; at <= last; at++) {
		const fit = concepts[words[at] & CONCEPT_BITS];
		if (fit & FITS && !(words[at] & INFLECTED)) {
			const matchEnd = endOfSteps(words, at + 1, end, compiled, step + 1);
			if (matchEnd) return matchEnd;
		}
		if (fit & BLOCKS) break;
	}
	return 0;
}

/** Phrases that are 32 apart in the list share a bit. */
const bitOf = ({ rank }: Compiled<unknown>): number => 1 << (rank % 32);

/** Finds phrases in a sentence. */
export class PhraseFinder<Kind extends Phrase> {
	private readonly beginningWith: Compiled<Kind>[][];
	/** For each concept, the phrases that it fits at four steps, from the first to the last. */
	private readonly fits = new Int32Array(CONCEPT_SPACE * 4);

	constructor(
		phrases: Kind[],
		private readonly accepts: (found: Found<Kind>, sentence: number) => boolean = () => true,
	) {
		const compiled = phrases.map(compile);
		this.beginningWith = Array.from({ length: CONCEPT_SPACE }, (_, meaning) =>
			compiled.filter(({ steps }) => steps[0][meaning] & FITS),
		);
		for (const one of compiled) {
			for (let place = 0; place < 4; place++) {
				one.steps[Math.round(((one.steps.length - 1) * place) / 3)].forEach((fit, meaning) => {
					if (fit & FITS) this.fits[meaning * 4 + place] |= bitOf(one);
				});
			}
		}
	}

	/** The earliest in the list of those that begin in the sentence. They may run on to `end`. */
	find(sentence: number, end = reading.endWords[sentence]): Found<Kind> | undefined {
		const { words, firstWords, endWords } = reading;
		const first = firstWords[sentence];
		const sentenceEnd = endWords[sentence];
		const possible = this.sift(first, end);
		if (possible === 0) return undefined;
		let best: Found<Kind> | undefined;
		let bestRank = Infinity;
		for (let start = first; start < sentenceEnd; start++) {
			const word = words[start];
			if (!(this.fits[(word & CONCEPT_BITS) * 4] & possible) || word & INFLECTED) continue;
			const opensClause =
				start === first || word & AFTER_PAUSE || LEADS_ORDER[words[start - 1] & CONCEPT_BITS];
			for (const compiled of this.beginningWith[word & CONCEPT_BITS]) {
				if (!(bitOf(compiled) & possible)) continue;
				if (compiled.rank >= bestRank || (compiled.opensClause && !opensClause)) continue;
				const matchEnd = endOfSteps(words, start + 1, end, compiled, 1);
				if (!matchEnd || reading.holdsAny(sentence, compiled.unless)) continue;
				const found = { phrase: compiled.phrase, start, end: matchEnd };
				if (!this.accepts(found, sentence)) continue;
				best = found;
				bestRank = compiled.rank;
			}
		}
		return best;
	}

	/** The phrases whose steps these words hold in order, however far apart. Usually there is none. */
	private sift(start: number, end: number): number {
		const { fits } = this;
		let first = 0;
		let second = 0;
		let third = 0;
		let last = 0;
		for (let index = start; index < end; index++) {
			const at = (reading.words[index] & CONCEPT_BITS) * 4;
			first |= fits[at];
			second |= first & fits[at + 1];
			third |= second & fits[at + 2];
			last |= third & fits[at + 3];
		}
		return last;
	}
}
