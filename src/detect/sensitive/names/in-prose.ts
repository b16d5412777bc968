import { ALPHANUMERIC, at, hashWord, kindAt, LETTER, LOWER, matchEnd, skip } from '../characters';
import { skipBack, UPPER } from '../characters';
import { report, type Scan } from '../scan';
import { CUES_BEFORE, CUES_WITHIN } from './cues';
import { lookUp } from './lexicon';
import { COMMON, FAMILY, GIVEN, PROPER, WORD } from './lexicon-format';
import { isTitle, readPart, readRun, type Part } from './name-parts';

type Cue = ReturnType<typeof CUES_BEFORE.of>;

const NEXT_CAPITAL = /[A-Z\xc0-\xde\u0100-\u017e\u0218\u021a\u0386-\u03ab\u0400-\u042f]/g;
const FIRM_FOLLOWS =
	/,? (?:Inc|LLC|Ltd|PLC|GmbH)\b| (?:&|and) (?:Sons|Co|Associates|Partners)\b|, [A-Z]{2} \d{5}/y;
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
	if (cue === 'title' || cue === 'introduction') return weight > -3;
	if (part.isShouted) return false;
	if (cue === 'greeting')
		return weight > 0 || (weight === 0 && !(flags & COMMON && !(flags & GIVEN)));
	if (cue === 'place' || weight <= 0) return false;
	const acts = actsAsPerson(text, end);
	if (flags & PROPER) return acts && (flags & GIVEN) > 0;
	if (weight === 3 && flags & GIVEN)
		return end - part.start > 3 || acts || cue === 'hint' || at(text, part.start - 1) === ' ';
	if (weight === 3) return acts || cue === 'hint' || /^['’]s/.test(text.slice(end, end + 2));
	return acts || (cue === 'hint' && (flags & GIVEN) > 0);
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
			at(text, parts[0].end) === '.' &&
			first.weight >= (first.flags & FAMILY ? 0 : 2) &&
			!first.isShouted
		);
	}
	if (isKnownThing(text, named)) return false;
	let score = first.weight + Math.max(last.weight, named[1].weight);
	if (first.flags & GIVEN) score += last.flags & FAMILY ? 3 : 1;
	else if (last.flags & FAMILY && !(first.flags & WORD)) score += 1;
	if (named.length < parts.length) score += 1;
	if (first.flags & last.flags & COMMON && cue !== 'hint') score -= 0.5;
	if (first.isShouted) score -= 1;
	if (cue === 'greeting' || actsAsPerson(text, last.end)) score += 2;
	else if (cue === 'hint') score += 1;
	else if (cue === 'place') score -= 2;
	return score >= 2.5;
}

function continuesName(part: Part, previous: Part, isAnnounced: boolean): boolean {
	if (part.isInitial) return true;
	if (part.flags & COMMON)
		return (part.flags & FAMILY) > 0 || (part.weight === 0 && previous.weight > 0);
	if (part.weight >= 0) return true;
	// After a sure given name, even an ordinary word is most likely the surname.
	return (
		isAnnounced || (previous.weight === 3 && (previous.flags & GIVEN) > 0) || previous.isInitial
	);
}

/** The name that starts at `run[from]`, as a count of parts; 0 if there is none. */
function nameLength(text: string, run: Part[], from: number, seen: Set<number>): number {
	const first = run[from];
	if (first.weight === -3 && from === run.length - 1) return 0;
	const cue = cueBefore(text, first.start);
	const isAnnounced = cue === 'title' || cue === 'introduction';
	if (first.weight < (isAnnounced ? -1 : 0)) return 0;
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
		continuesName(run[to], run[to - 1], isAnnounced && to === from + 1)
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
		if (first.weight === -3 && CUES_WITHIN.of(first.hash) !== 'placeHead') continue;
		const run = readRun(text, first);
		if (!scan.things?.has(start)) findInRun(scan, run, seen);
		next = run[run.length - 1].end;
	}
	if (text.length > 12) findSmallNames(scan);
}
