import { ALPHANUMERIC, at, CASED, CASELESS, hashWord, kindAt, LOWER, skip } from '../characters';
import { UPPER } from '../characters';
import { CUES_BEFORE, CUES_WITHIN } from './cues';
import { lookUp, nameOdds } from './lexicon';
import { COMMON, FAMILY, GIVEN, PROPER, WORD } from './lexicon-format';

/** A word that may be part of a name. */
export interface Part {
	start: number;
	end: number;
	hash: number;
	flags: number;
	/** How much the word speaks for a name, from `EVERYDAY` to `SURE`. */
	weight: number;
	isInitial: boolean;
	isShouted: boolean;
}

/** The flags of an identifier or acronym; no word of the lexicon is common without being a word. */
const NOT_A_WORD = COMMON;

export const EVERYDAY = -3;
export const SURE = 3;

const NAME_LETTER = CASED | CASELESS;
const LONGEST_PART = 30;
const MOST_PARTS = 8;
/** Korean and Chinese given names go on in lower case after a hyphen; these words do not belong. */
const SUFFIX_WORD =
	/^(?:led|run|like|made|era|born|only|free|up|on|in|off|out|to|of|and|san|term|time|end|wide)$/;
const PREFIXED = /^(?:Ma?c|D[aeiu]|L[ae]|Van|Fitz|[OD]['’]|[AE]l-)[A-ZÀ-Þ][a-zß-ž]+$/;

function weigh(text: string, start: number, end: number, flags: number): number {
	const isName = flags & (GIVEN | FAMILY);
	if (flags & COMMON) return isName ? 0 : EVERYDAY;
	if (flags & WORD) return isName ? 1 : -1;
	if (flags & PROPER) return isName ? 1 : -1;
	if (isName) return end - start > 2 ? SURE : 1;
	if (end - start < 4) return 0;
	const odds = nameOdds(text, start, end);
	return odds > 1.5 ? 2 : odds > -0.5 ? 1 : odds > -2.5 ? 0 : -1;
}

/** Reads the word at `start`, with any hyphen or apostrophe inside it. */
export function readPart(text: string, start: number): Part {
	const firstEnd = skip(text, start, NAME_LETTER);
	let end = firstEnd;
	let lastStart = start;
	for (let joints = 0; joints < 2; joints++) {
		const joint = at(text, end);
		const isApostrophe = (joint === "'" || joint === '’') && end - start === 1;
		if (joint !== '-' && !isApostrophe) break;
		const nextEnd = skip(text, end + 1, NAME_LETTER);
		const isSyllable = end - start <= 5 && nextEnd - end <= 5 && nextEnd - end > 2 && !isApostrophe;
		if (!(kindAt(text, end + 1) & UPPER)) {
			if (!isSyllable || SUFFIX_WORD.test(text.slice(end + 1, nextEnd))) break;
		}
		lastStart = end + 1;
		end = nextEnd;
	}
	const hash = hashWord(text, start, firstEnd);
	const isInitial = end - start === 1;
	const isShouted = !isInitial && !(kindAt(text, end - 1) & (LOWER | CASELESS));
	let flags = isInitial ? 0 : lookUp(hash);
	let weight = isInitial ? 0 : weigh(text, start, firstEnd, flags);
	if (!isShouted && !isInitial && skip(text, start + 1, LOWER | CASELESS) < end) {
		if (PREFIXED.test(text.slice(start, end))) {
			flags = FAMILY | (flags & PROPER);
			weight = SURE;
		} else if (lastStart === start) {
			flags = NOT_A_WORD;
			weight = EVERYDAY;
		} else {
			const lastFlags = lookUp(hashWord(text, lastStart, end));
			weight = Math.floor((weight + weigh(text, lastStart, end, lastFlags) + 1) / 2);
			if (kindAt(text, lastStart) & LOWER && nameOdds(text, start, firstEnd) > 1)
				weight = Math.max(weight, 1);
		}
	}
	const next = at(text, end);
	const isCode =
		kindAt(text, end) & ALPHANUMERIC ||
		next === '_' ||
		next === '@' ||
		next === '=' ||
		(next === '.' && end - start > 3 && kindAt(text, end + 1) & ALPHANUMERIC);
	if (
		isCode ||
		end - start > LONGEST_PART ||
		(isShouted && (!(flags & (GIVEN | FAMILY)) || end - start < 3) && end - start < 5)
	) {
		flags = NOT_A_WORD;
		weight = EVERYDAY;
	}
	return { start, end, hash, flags, weight, isInitial, isShouted };
}

/** Where the next part starts, past particles such as "van der", or -1. */
function nextPartStart(text: string, part: Part): number {
	let index = part.end;
	if (part.isInitial && at(text, index) === '.') {
		if (kindAt(text, ++index) & UPPER) return index;
	}
	for (let particles = 0; particles <= 2 && at(text, index) === ' '; particles++) {
		if (kindAt(text, index + 1) & UPPER) return index + 1;
		const end = skip(text, index + 1, LOWER);
		if (end - index > 6 || CUES_WITHIN.of(hashWord(text, index + 1, end)) !== 'particle') break;
		if (at(text, end) === '-' && kindAt(text, end + 1) & UPPER) return end + 1;
		index = end;
	}
	return -1;
}

export const maybeName = (part: Part): boolean =>
	part.flags !== NOT_A_WORD && CUES_WITHIN.of(part.hash) !== 'never';

export const isListed = (part: Part): boolean => (part.flags & (GIVEN | FAMILY)) > 0;

export const isTitle = (part: Part): boolean => CUES_BEFORE.of(part.hash) === 'title';

/** Reads the run of capitalised words that `first` starts. */
export function readRun(text: string, first: Part): Part[] {
	const run = [first];
	while (run.length < MOST_PARTS) {
		const start = nextPartStart(text, run[run.length - 1]);
		if (start < 0) break;
		run.push(readPart(text, start));
	}
	return run;
}
