// In chats, names are often typed without capitals.
import { at, hashWord, kindAt, LOWER, matchEnd, skipBack } from '../characters';
import { INTRODUCTIONS } from '../landmarks';
import { report, type Scan } from '../scan';
import { lookUp } from './lexicon';
import { FAMILY, GIVEN, POPULAR } from './lexicon-format';
import { readPart, SURE } from './name-parts';

const CODE = / -[a-z-]|[|={]|&&/;
const INTRODUCTION = new RegExp(`(?:${INTRODUCTIONS.join('|')}) (?=[a-z])`, 'y');

/** "my name is ana silva". */
export function findIntroducedNames(scan: Scan): void {
	const { text } = scan;
	for (const cue of scan.landmarks.cues) {
		const start = matchEnd(INTRODUCTION, text, cue);
		if (start < 0) continue;
		let end = start - 1;
		for (let count = 0; count < 3 && at(text, end) === ' '; count++) {
			if (!(kindAt(text, end + 1) & LOWER)) break;
			const part = readPart(text, end + 1);
			if (part.weight < (part.flags & (count ? FAMILY : GIVEN) ? 0 : 1)) break;
			end = part.end;
		}
		if (end > start) report(scan, start, end, 'person');
	}
}

/** A widespread given name and a surname. It looks up every word, so it is for texts with no capital at all. */
export function findListedPairs(scan: Scan): void {
	const { text } = scan;
	// Commands and code are in lower case too, and should not load the lexicon.
	if (CODE.test(text)) return;
	for (let gap = text.indexOf(' '); gap >= 0; gap = text.indexOf(' ', gap + 1)) {
		const start = skipBack(text, gap, LOWER);
		if (gap - start < 3 || !(lookUp(hashWord(text, start, gap)) & POPULAR)) continue;
		if (!(kindAt(text, gap + 1) & LOWER) || readPart(text, start).weight < SURE) continue;
		const surname = readPart(text, gap + 1);
		if (surname.weight === SURE && surname.flags & FAMILY)
			report(scan, start, surname.end, 'person');
	}
}
