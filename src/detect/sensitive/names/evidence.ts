// Weighs what the words are known as, how they are spelled and what stands around them.
import { at, kindAt, LOWER, matchEnd } from '../characters';
import type { Scan } from '../scan';
import { COMMON, FAMILY, GIVEN, POPULAR, PROPER, WORD } from './lexicon-format';
import { isListed, SURE, type Part } from './name-parts';
import { actsAsPerson, announces, isListedThing, languageOf, type Cue } from './neighbours';

const POSSESSIVE_OR_PAST_TENSE = /['’]s\b| [a-z]{3,12}ed /y;
const COUNTRY_INITIALS = /U\.[SKN]\.|(?<=U\.)/y;
const ENOUGH = 2.5;
const CUE_SCORES: Partial<Record<NonNullable<Cue>, number>> = {
	greeting: 2,
	pointer: 1.5,
	link: 1,
	place: -2,
};

/** Whether one word is a name by itself. */
export function isLoneName(scan: Scan, part: Part, cue: Cue): boolean {
	const { text } = scan;
	const { flags, weight, start, end } = part;
	if (part.isInitial) return false;
	if (announces(cue)) return true;
	if (part.isShouted || cue === 'place' || weight < 0) return false;
	if (cue === 'greeting') return !(flags & COMMON) || (flags & GIVEN) > 0;
	if (weight === 0) return cue === 'pointer' && (flags & POPULAR) > 0;
	if (actsAsPerson(text, end)) return !(flags & PROPER) || (flags & GIVEN) > 0;
	if (flags & PROPER) return false;
	if (cue === 'pointer') return isListed(part) || languageOf(scan) === 'english';
	// "Smith-Jones" on its own is more often a firm.
	if (flags & FAMILY && text.slice(start, end).includes('-')) return false;
	if (weight < SURE) return cue === 'link' && (flags & POPULAR) > 0;

	const isInSentence = at(text, start - 1) === ' ' && (kindAt(text, start - 2) & LOWER) > 0;
	if (flags & POPULAR) return end - start > 3 || isInSentence;
	if (cue === 'link' || matchEnd(POSSESSIVE_OR_PAST_TENSE, text, end) >= 0) return true;
	// A rare name may be an everyday word of some other language.
	const isCapitalTelling = isInSentence || (flags & GIVEN) > 0;
	return isCapitalTelling && end - start > 3 && languageOf(scan) === 'english';
}

function isNameWithInitials(text: string, name: Part, first: Part, cue: Cue): boolean {
	if (name === first) return (name.flags & GIVEN) > 0 && name.weight > 0 && cue !== 'place';
	if (name.isShouted || matchEnd(COUNTRY_INITIALS, text, first.start) >= 0) return false;
	return name.weight >= (name.flags & FAMILY ? 0 : 2);
}

/** Whether two or more words are a name together. */
export function isFullName(scan: Scan, parts: Part[], cue: Cue): boolean {
	const { text } = scan;
	const named = parts.filter((part) => !part.isInitial);
	if (named.length === 0 || announces(cue)) return named.length > 0;
	const first = named[0];
	const last = named[named.length - 1];
	if (first === last) return isNameWithInitials(text, first, parts[0], cue);
	if (isListedThing(text, named)) return false;

	let score = first.weight + Math.max(last.weight, named[1].weight, -1);
	if (first.flags & GIVEN) score += last.flags & FAMILY ? 3 : 1;
	else if (last.flags & FAMILY && !(first.flags & WORD)) score += 1;
	if (named.length < parts.length) score += 1;
	if (!named.some(isListed)) score -= 1;
	if (first.isShouted) score -= 1;
	score += actsAsPerson(text, last.end) ? 2 : ((cue && CUE_SCORES[cue]) ?? 0);

	// The lexicon vouches that a word it lacks is not English. German nouns, it cannot rule out.
	const areUnusual = !((first.flags | last.flags) & (WORD | PROPER)) && !first.isShouted;
	if (areUnusual && Math.abs(score - ENOUGH) <= 1.5) {
		const language = languageOf(scan);
		if (language === 'english') score += 1.5;
		else if (language === 'german' && !(first.flags & GIVEN)) score -= 1;
	}
	return score >= ENOUGH;
}
