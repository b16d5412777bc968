import { ALPHANUMERIC, at, hashWord, kindAt, LETTER, LOWER, matchEnd, skip } from '../characters';
import { skipBack, UPPER } from '../characters';
import { report, type Scan } from '../scan';
import { CUES_BEFORE, CUES_WITHIN } from './cues';
import { lookUp } from './lexicon';
import { COMMON, FAMILY, GIVEN, POPULAR, PROPER, WORD } from './lexicon-format';
import { isTitle, NOT_A_WORD, readPart, readRun, type Part } from './name-parts';

type Cue = ReturnType<typeof CUES_BEFORE.of>;

const NEXT_CAPITAL = /[A-Z\xc0-\xde\u0100-\u017e\u0218\u021a\u0386-\u03ab\u0400-\u042f]/g;
const FIRM_FOLLOWS =
	/,? (?:Inc|LLC|Ltd|PLC|GmbH)\b| (?:&|and) (?:Sons|Co|Associates|Partners)\b|, [A-Z]{2} \d{5}/y;
const PARTNERS = /([A-Z][a-z]+)(?:, ([A-Z][a-z]+) and| &) ([A-Z][a-z]+)\b(?! [A-Z])/y;
const ENGLISH = / (?:the|and|with|for|of|from|has|that|you|your|is|at) /;
const GERMAN = / (?:der|die|das|und|ist|nicht|eine?|für|mit|auf) /;
const POSSESSIVE = /['’]s\b/y;
const SUFFIX = /,? (?:Jr|Sr|II|III)\b/y;
const INTRODUCTION_TYPED_SMALL =
	/(?:y name is|y name's|e llamo|'appelle|i chiamo|h hei(?:ß|ss)e) (?=[a-z])/g;
const MOST_NAME_PARTS = 5;

function cueBefore(text: string, start: number): Cue {
	let end = start;
	while (!(kindAt(text, end - 1) & LETTER)) {
		if (start - end > 5 || end === 0 || !' .,:!\r\n'.includes(text[--end])) return undefined;
	}
	const wordStart = skipBack(text, end, LETTER);
	const cue = CUES_BEFORE.endingWith(text, wordStart, end);
	if (cue === undefined) return cue;
	const mark = text[end];
	if (cue === 'greeting') return mark === '.' ? undefined : cue;
	if (start - end > 2 || text[start - 1] === '\n')
		return mark === ',' && cue === 'hint' ? cue : undefined;
	if (cue !== 'title') return mark === ' ' || (cue === 'hint' && mark !== '.') ? cue : undefined;
	// "ms", "DR" and "miss" are mostly something else.
	const isWritten =
		kindAt(text, wordStart) & UPPER
			? end - wordStart > 2 || kindAt(text, end - 1) & LOWER || text[wordStart + 1] === 'R'
			: /^[dm]r|^se|^pan[ia]/.test(text.slice(wordStart, end));
	return isWritten && (mark === ' ' || (mark === '.' && end - wordStart <= 4)) ? cue : undefined;
}

/** Whether the words after a name treat it as a person: "Okafor said", "Okafor <o@example.com>". */
function actsAsPerson(text: string, end: number): boolean {
	if (at(text, end) !== ' ') return false;
	if (at(text, end + 1) === '<') return true;
	return CUES_WITHIN.of(hashWord(text, end + 1, skip(text, end + 1, LOWER))) === 'verb';
}

function isKnownThing(text: string, parts: Part[]): boolean {
	const hash = parts.reduceRight<number | undefined>(
		(following, { start, end }) => hashWord(text, start, end, following),
		undefined,
	);
	return lookUp(hash!) === PROPER;
}

function isLoneName(text: string, part: Part, cue: Cue): boolean {
	const { flags, weight, end } = part;
	if (part.isInitial) return false;
	if (cue === 'title' || cue === 'introduction') return true;
	if (part.isShouted) return false;
	if (cue === 'greeting')
		return weight > 0 || (weight === 0 && !(flags & COMMON && !(flags & GIVEN)));
	if (cue === 'place' || weight <= 0) return false;
	const acts = actsAsPerson(text, end);
	if (flags & PROPER) return acts && (flags & GIVEN) > 0;
	if (acts) return true;
	// "Smith-Jones" on its own is more often a firm.
	if (flags & FAMILY && text.slice(part.start, end).includes('-')) return false;
	const isInSentence =
		at(text, part.start - 1) === ' ' && (kindAt(text, part.start - 2) & LOWER) > 0;
	if (weight < 3) return cue === 'hint' && (flags & POPULAR) > 0;
	if (flags & POPULAR) return end - part.start > 3 || isInSentence || cue === 'hint';
	return (
		cue === 'hint' ||
		matchEnd(POSSESSIVE, text, end) >= 0 ||
		(isInSentence && (flags & GIVEN) > 0 && end - part.start > 4)
	);
}

function isFullName(text: string, parts: Part[], cue: Cue): boolean {
	const named = parts.filter((part) => !part.isInitial);
	if (named.length === 0) return false;
	if (cue === 'title' || cue === 'introduction') return true;
	const first = named[0];
	const last = named[named.length - 1];
	if (named.length === 1) {
		if (!parts[0].isInitial)
			return (first.flags & GIVEN) > 0 && first.weight > 0 && cue !== 'place';
		return (
			!/^U\.[SKN]/.test(text.slice(parts[0].start, first.start)) &&
			first.weight >= (first.flags & FAMILY ? 0 : 2) &&
			!first.isShouted
		);
	}
	if (isKnownThing(text, named)) return false;
	let score = first.weight + Math.max(last.weight, named[1].weight, -1);
	if (first.flags & GIVEN) score += last.flags & FAMILY ? 3 : 1;
	else if (last.flags & FAMILY && !(first.flags & WORD)) score += 1;
	if (named.length < parts.length) score += 1;
	if (!named.some(({ flags }) => flags & (GIVEN | FAMILY))) score -= 1;
	if (first.flags & last.flags & COMMON && cue !== 'hint') score -= 0.5;
	if (first.isShouted) score -= 1;
	if (cue === 'greeting' || actsAsPerson(text, last.end)) score += 2;
	else if (cue === 'hint') score += 1.5;
	else if (cue === 'place') score -= 2;
	// An English dictionary vouches that unlisted words are no ordinary ones; for German it cannot.
	if (
		score >= 1 &&
		score < 4 &&
		!((first.flags | last.flags) & (WORD | PROPER)) &&
		!first.isShouted
	) {
		const nearby = text.slice(Math.max(0, first.start - 60), last.end + 60);
		if (ENGLISH.test(nearby)) score += 1.5;
		else if (GERMAN.test(nearby) && !(first.flags & GIVEN)) score -= 1;
	}
	return score >= 2.5;
}

const maybeName = (part: Part): boolean =>
	part.flags !== NOT_A_WORD && CUES_WITHIN.of(part.hash) !== 'never';

function continuesName(run: Part[], from: number, index: number, isAnnounced: boolean): boolean {
	const part = run[index];
	const previous = run[index - 1];
	if (part.isInitial) return true;
	if (!maybeName(part)) return false;
	const isSurnameDue = index === from + 1 || previous.isInitial;
	if (part.weight > 0 || (part.flags & FAMILY && (isSurnameDue || previous.flags & GIVEN)))
		return true;
	if (!isSurnameDue) return false;
	// After a sure given name, even an ordinary word is most likely the surname.
	const isSure = isAnnounced || (run[from].weight === 3 && (run[from].flags & GIVEN) > 0);
	return part.weight === 0 || (isSure && (part.weight > -3 || index === run.length - 1));
}

/** The end of a firm that is named after its partners, as in "Baker, Klein and Ortiz", or -1. */
function partnersEnd(text: string, first: Part): number {
	if (first.weight < 0 || (at(text, first.end) !== ',' && at(text, first.end + 1) !== '&'))
		return -1;
	PARTNERS.lastIndex = first.start;
	const names = PARTNERS.exec(text)?.slice(1).filter(Boolean) ?? [];
	const kinds = names.map((name) => lookUp(hashWord(name)) & (GIVEN | FAMILY));
	return kinds.includes(FAMILY) && !kinds.includes(GIVEN) ? PARTNERS.lastIndex : -1;
}

/** The name that starts at `run[from]`, as a count of parts. A negative count is a thing's name, to be skipped. */
function nameLength(text: string, run: Part[], from: number, seen: Set<number>): number {
	const first = run[from];
	if (!maybeName(first)) return 0;
	const cue = cueBefore(text, first.start);
	const isAnnounced = cue === 'title' || cue === 'introduction';
	if (
		first.weight <
		(cue === 'title' && (run.length - from === 1 || !isTitle(first)) ? -3 : isAnnounced ? -1 : 0)
	)
		return 0;
	// The first word of a sentence, before a full name.
	const isUnlisted = !(first.flags & (GIVEN | FAMILY)) && !first.isInitial && !isAnnounced;
	if (
		isUnlisted &&
		run.length - from > 2 &&
		run[from + 1].flags & GIVEN &&
		run[from + 1].weight === 3
	)
		return 0;
	if (
		first.flags & COMMON &&
		!(first.flags & GIVEN) &&
		!isAnnounced &&
		!(run[from + 1]?.weight > 1)
	)
		return 0;
	if (first.isInitial && at(text, first.end) !== '.') return 0;
	if (isTitle(first) && (from + 1 < run.length || at(text, first.end) === '.')) return 0;
	if (from + 1 < run.length && CUES_BEFORE.of(first.hash) !== undefined && first.weight < 3)
		return 0;

	let to = from + 1;
	while (
		to < run.length &&
		to - from < MOST_NAME_PARTS &&
		continuesName(run, from, to, isAnnounced)
	)
		to++;
	while (
		to > from + 1 &&
		run[to - 1].isInitial &&
		(at(text, run[to - 1].end) !== '.' || text[run[to - 1].start] === 'I')
	)
		to--;
	if (!isAnnounced) {
		for (let index = from + 1; index <= to && index < run.length; index++) {
			if (CUES_WITHIN.of(run[index].hash) === 'thingTail') return -(index + 1 - from);
		}
		const isPlace =
			CUES_WITHIN.of(first.hash) === 'placeHead' ||
			(from > 0 && CUES_WITHIN.of(run[from - 1].hash) === 'placeHead');
		if (isPlace || matchEnd(FIRM_FOLLOWS, text, run[to - 1].end) >= 0) return from - to;
	}
	if (to === from + 1) {
		const isInTitleCase =
			run.length - from > 1 && !run[to].isInitial && !isAnnounced && cue !== 'greeting';
		if (seen.has(first.hash) && !first.isShouted) return 1;
		return isLoneName(text, first, cue) &&
			!(isInTitleCase && !(first.flags & GIVEN && first.weight === 3))
			? 1
			: 0;
	}
	if (isFullName(text, run.slice(from, to), cue)) return to - from;
	return isKnownThing(text, run.slice(from, to)) ? from - to : 0;
}

function findInRun(scan: Scan, run: Part[], seen: Set<number>): void {
	const { text } = scan;
	for (let from = 0; from < run.length;) {
		const length = nameLength(text, run, from, seen);
		if (length > 0) {
			const { end } = run[from + length - 1];
			report(scan, run[from].start, Math.max(end, matchEnd(SUFFIX, text, end)), 'person');
			for (let index = from; index < from + length; index++) {
				if (run[index].weight > 0) seen.add(run[index].hash);
			}
		}
		from += Math.abs(length) || 1;
	}
}

/** "my name is ana silva": in chats, names are often typed without capitals. */
function findSmallNames(scan: Scan): void {
	const { text } = scan;
	for (let start = 0; (start = matchEnd(INTRODUCTION_TYPED_SMALL, text, start)) >= 0;) {
		let end = start - 1;
		for (
			let count = 0;
			count < 3 && at(text, end) === ' ' && kindAt(text, end + 1) & LOWER;
			count++
		) {
			const part = readPart(text, end + 1);
			if (part.weight < 0 || (part.weight === 0 && !(part.flags & (count ? FAMILY : GIVEN)))) break;
			end = part.end;
		}
		if (end > start) report(scan, start, end, 'person');
	}
}

/** Finds names in running text, from what the words are known as, their spelling and their neighbours. */
export function findNames(scan: Scan): void {
	const { text } = scan;
	const seen = new Set<number>();
	for (let next = 0; (next = matchEnd(NEXT_CAPITAL, text, next)) >= 0;) {
		const start = next - 1;
		if (!(kindAt(text, start) & UPPER)) continue;
		const before = at(text, start - 1);
		const isInWord =
			kindAt(text, start - 1) & ALPHANUMERIC ||
			before === '_' ||
			before === '/' ||
			before === '#' ||
			(before === '.' &&
				kindAt(text, start - 2) & LOWER &&
				!isTitle(readPart(text, skipBack(text, start - 1, LETTER))));
		if (isInWord) {
			next = skip(text, next, ALPHANUMERIC);
			continue;
		}
		const first = readPart(text, start);
		next = first.end;
		const isOrdinary = first.weight === -3 && CUES_WITHIN.of(first.hash) !== 'placeHead';
		if (isOrdinary && (!maybeName(first) || cueBefore(text, start) !== 'title')) continue;
		const firmEnd = partnersEnd(text, first);
		if (firmEnd >= 0) {
			next = firmEnd;
			continue;
		}
		const run = readRun(text, first);
		if (!scan.things?.has(start)) findInRun(scan, run, seen);
		next = run[run.length - 1].end;
	}
	if (text.length > 12) findSmallNames(scan);
}
