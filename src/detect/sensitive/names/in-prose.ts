import { ALPHANUMERIC, at, blobEnd, kindAt, LOWER, matchEnd, skip, UPPER } from '../characters';
import { report, type Scan } from '../scan';
import { CUES_BEFORE } from './cues';
import { isFullName, isLoneName } from './evidence';
import { COMMON, FAMILY, GIVEN, PROPER } from './lexicon-format';
import { findIntroducedNames, findListedPairs } from './lower-case';
import { EVERYDAY, isListed, isTitle, maybeName, readPart, readRun, SURE } from './name-parts';
import type { Part } from './name-parts';
import { announces, cueBefore, isListedThing, partnersEnd, startsPlace } from './neighbours';
import { thingEnd, type Cue } from './neighbours';

const SUFFIX = /,? (?:Jr|Sr|II|III)\b/y;
const MOST_PARTS = 5;

const isSureGivenName = (part: Part): boolean => part.weight === SURE && (part.flags & GIVEN) > 0;

function canStartName(text: string, run: Part[], from: number, cue: Cue): boolean {
	const first = run[from];
	const second = run.at(from + 1);
	if (first.isInitial) return at(text, first.end) === '.';
	if (!maybeName(first) || (isTitle(first) && (second || at(text, first.end) === '.')))
		return false;
	if (announces(cue)) return cue === 'title' || first.weight > EVERYDAY;
	if (first.weight < 0) return false;
	if (!second) return true;
	if (first.weight < SURE && CUES_BEFORE.of(first.hash) !== undefined) return false;
	if (first.flags & COMMON && !(first.flags & GIVEN)) return second.weight > 1;
	// An unlisted word before a full name is most likely the start of the sentence.
	return isListed(first) || from + 2 === run.length || !isSureGivenName(second);
}

function continuesName(run: Part[], from: number, index: number, cue: Cue): boolean {
	const part = run[index];
	const previous = run[index - 1];
	if (part.isInitial) return true;
	if (!maybeName(part) || (part.isShouted && !previous.isShouted && part.weight < 2)) return false;
	if (part.weight > 0 || (part.flags & FAMILY && previous.flags & GIVEN)) return true;
	if (index > from + 1 && !previous.isInitial) return false;
	if (part.weight === 0) return true;
	// After a sure given name, even an ordinary word is most likely the surname.
	const isSure = announces(cue) || isSureGivenName(run[from]);
	return isSure && (part.weight > EVERYDAY || index === run.length - 1);
}

/** The index past the last part of a name that starts at `run[from]`. */
function nameEnd(text: string, run: Part[], from: number, cue: Cue): number {
	let to = from + 1;
	while (to < run.length && to - from < MOST_PARTS && continuesName(run, from, to, cue)) to++;
	const isStrayLetter = ({ isInitial, start, end }: Part): boolean =>
		isInitial && (at(text, end) !== '.' || at(text, start) === 'I');
	while (to > from + 1 && isStrayLetter(run[to - 1])) to--;
	return to;
}

/** Among other capitalised words, as in a heading, a capital says little. */
function isNameInRun(scan: Scan, run: Part[], index: number, cue: Cue): boolean {
	const part = run[index];
	if (index > 0 && run[index - 1].flags === PROPER) return false;
	const isInHeading = index + 1 < run.length && !run[index + 1].isInitial;
	if (isInHeading && !isSureGivenName(part) && !announces(cue) && cue !== 'greeting') return false;
	return isLoneName(scan, part, cue);
}

/** `seen` holds the parts of the names found so far: later, each is a name by itself. */
function findInRun(scan: Scan, run: Part[], seen: Set<number>): void {
	const { text } = scan;
	for (let from = 0, next = 1; from < run.length; from = next++) {
		const first = run[from];
		const cue = cueBefore(text, first.start);
		if (!canStartName(text, run, from, cue)) continue;
		const to = nameEnd(text, run, from, cue);
		const parts = run.slice(from, to);
		const pastThing = announces(cue) ? undefined : thingEnd(text, run, from, to);
		if (pastThing) {
			next = pastThing;
			continue;
		}
		const isName =
			parts.length > 1
				? isFullName(scan, parts, cue)
				: (seen.has(first.hash) && !first.isShouted) || isNameInRun(scan, run, from, cue);
		if (isName) {
			const { end } = run[to - 1];
			report(scan, first.start, Math.max(end, matchEnd(SUFFIX, text, end)), 'person');
			for (const { weight, hash } of parts) if (weight > 0) seen.add(hash);
		}
		if (isName || (parts.length > 1 && isListedThing(text, parts))) next = to;
	}
}

/** Within an identifier, path, tag or member access. */
function isInCode(text: string, start: number, mayFollowTitle: boolean): boolean {
	const before = at(text, start - 1);
	if (before === '.') return (kindAt(text, start - 2) & LOWER) > 0 && !mayFollowTitle;
	return (
		(kindAt(text, start - 1) & ALPHANUMERIC) > 0 ||
		before === '_' ||
		before === '/' ||
		before === '#'
	);
}

/** Finds names in running text. */
export function findNames(scan: Scan): void {
	const { text } = scan;
	let seen: Set<number> | undefined;
	let previous: Part | undefined;
	const { capitals } = scan.landmarks;
	if (capitals.length === 0) findListedPairs(scan);
	let next = 0;
	for (const start of capitals) {
		if (start < next || !(kindAt(text, start) & UPPER)) continue;
		const followsTitle = previous !== undefined && start - previous.end <= 2 && isTitle(previous);
		if (isInCode(text, start, followsTitle)) {
			next = Math.max(skip(text, start + 1, ALPHANUMERIC), blobEnd(text, start + 1));
			continue;
		}
		const first = (previous = readPart(text, start));
		next = first.end;
		if (first.weight === EVERYDAY && !followsTitle && !startsPlace(first)) continue;
		const firmEnd = partnersEnd(text, first);
		if (firmEnd >= 0) {
			next = firmEnd;
			continue;
		}
		const run = readRun(text, first);
		if (!scan.things?.has(start)) findInRun(scan, run, (seen ??= new Set()));
		previous = run[run.length - 1];
		next = previous.end;
	}
	findIntroducedNames(scan);
}
