import { at, hashWord, kindAt, LETTER, LOWER, matchEnd, skip, skipBack } from '../characters';
import type { Language, Scan } from '../scan';
import { CUES_BEFORE, CUES_WITHIN } from './cues';
import { lookUp } from './lexicon';
import { FAMILY, GIVEN, POPULAR, PROPER } from './lexicon-format';
import type { Part } from './name-parts';

export type Cue = ReturnType<typeof CUES_BEFORE.of>;

/** As titles are written: "ms", "MS" and "miss" are mostly something else. */
const TITLE =
	/^(?:[A-ZГ][a-zо]|[DM]R|[A-Z]{3}|[dm]r|se[nñ][oh]|pan[ia]|me[nv]|mons|mada|herr|frau|госп)/;
const FIRM_OR_STATE =
	/,? (?:Inc|LLC|Ltd|PLC|GmbH)\b| (?:&|and) (?:Sons|Co|Associates|Partners)\b|, [A-Z]{2} \d{5}/y;
const PARTNERS = /([A-Z][a-z]+)(?:, ([A-Z][a-z]+) and| &) ([A-Z][a-z]+)\b(?! [A-Z])/y;
const FUNCTION_WORD =
	/ (?:(the|and|with|for|from|that|you|your|please|this|is|at|was)|der|das|und|ist|nicht|eine?|für|mit|auf|het|een) /;

export const announces = (cue: Cue): boolean => cue === 'title' || cue === 'introduction';

/** What the words just before `start` say about a name there. */
export function cueBefore(text: string, start: number): Cue {
	let end = start;
	while (!(kindAt(text, end - 1) & LETTER)) {
		if (start - end > 5 || !' .,:!\r\n'.includes(at(text, --end))) return undefined;
	}
	const wordStart = skipBack(text, end, LETTER);
	const cue = CUES_BEFORE.endingWith(text, wordStart, end);
	if (cue === undefined) return undefined;
	const mark = at(text, end);
	if (cue === 'greeting') return mark === '.' ? undefined : cue;
	if (start - end > 2 || at(text, start - 1) === '\n') {
		return mark === ',' && cue === 'pointer' ? cue : undefined;
	}
	if (cue !== 'title') return mark === ' ' || (cue === 'pointer' && mark !== '.') ? cue : undefined;
	const isJoined = mark === ' ' || (mark === '.' && end - wordStart <= 4);
	return isJoined && TITLE.test(text.slice(wordStart, end)) ? cue : undefined;
}

/** Whether the words after a name treat it as a person: "Okafor said", "Okafor <o@example.com>". */
export function actsAsPerson(text: string, end: number): boolean {
	if (at(text, end) !== ' ') return false;
	if (at(text, end + 1) === '<') return true;
	return CUES_WITHIN.of(hashWord(text, end + 1, skip(text, end + 1, LOWER))) === 'verb';
}

/** By the first telling word of the whole text, which tokenizing does not move. Dutch counts as German. */
export function languageOf(scan: Scan): Language {
	if (scan.language) return scan.language;
	const match = FUNCTION_WORD.exec(scan.text);
	return (scan.language = !match ? 'other' : match[1] ? 'english' : 'german');
}

/** Whether the lexicon lists these words together as a place, firm or product. */
export function isListedThing(text: string, parts: Part[]): boolean {
	let hash: number | undefined;
	for (let index = parts.length - 1; index >= 0; index--) {
		hash = hashWord(text, parts[index].start, parts[index].end, hash);
	}
	return lookUp(hash!) === PROPER;
}

/** If `run[from]` to `run[to]` belong to the name of a place or firm, the index past that name. */
export function thingEnd(text: string, run: Part[], from: number, to: number): number | undefined {
	const first = run[from];
	for (let index = from + 1; index <= to && index < run.length; index++) {
		const { hash, flags } = run[index];
		const kind = CUES_WITHIN.of(hash);
		const mayBeSurname = first.flags & POPULAR || flags & (GIVEN | FAMILY);
		if (kind === 'thingTail' || (kind === 'streetType' && !mayBeSurname)) return index + 1;
	}
	const isPlace = startsPlace(first) || (from > 0 && startsPlace(run[from - 1]));
	return isPlace || matchEnd(FIRM_OR_STATE, text, run[to - 1].end) >= 0 ? to : undefined;
}

export const startsPlace = (part: Part): boolean => CUES_WITHIN.of(part.hash) === 'placeHead';

/** The end of a firm that is named after its partners, as in "Baker, Klein and Ortiz", or -1. */
export function partnersEnd(text: string, first: Part): number {
	if (at(text, first.end) !== ',' && at(text, first.end + 1) !== '&') return -1;
	PARTNERS.lastIndex = first.start;
	const names = PARTNERS.exec(text)?.slice(1).filter(Boolean) ?? [];
	const count = (flag: number): number =>
		names.filter((name) => lookUp(hashWord(name)) & flag).length;
	const given = count(GIVEN);
	return given < names.length && count(FAMILY) >= Math.max(1, given) ? PARTNERS.lastIndex : -1;
}
