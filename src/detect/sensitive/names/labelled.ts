import { CASED, kindAt, LETTER, LETTERS, matchEnd, UPPER } from '../characters';
import type { Label } from '../context';
import { report, type Scan } from '../scan';
import { CUES_WITHIN } from './cues';
import { WORD as ORDINARY } from './lexicon-format';
import { EVERYDAY, isListed, isTitle, maybeName, readPart, SURE, type Part } from './name-parts';

const WORD = String.raw`[${LETTERS}]{1,30}(?:['’·-][${LETTERS}]{1,30}){0,3}`;
const NAME = new RegExp(
	String.raw`${WORD}(?:(?:\.? |\.(?=[A-ZÀ-Þ])|, )${WORD}){0,5}(?![\w@/:=-]|\.\w)`,
	'y',
);
const NOBODY =
	/^(?:unknown|anonymous|none|null|undefined|string|test|admin|user|guest|customer|n|na|tbd|true|false|name|(?:first|last|full|your) ?name)$/i;

function partsOf(text: string, start: number, end: number, isWhole: boolean): Part[] {
	const parts: Part[] = [];
	for (let index = start; index < end; index++) {
		if (!(kindAt(text, index) & LETTER)) continue;
		const part = readPart(text, index);
		if (parts.length > 0 || !isTitle(part) || (isWhole && part.end === end)) parts.push(part);
		index = part.end;
	}
	return parts;
}

/** A `person` label is believed unless the words speak against it; a bare `name` needs them to speak for it. */
function isName(parts: Part[], label: Label, isCapitalised: boolean): boolean {
	const total = parts.reduce((sum, part) => sum + part.weight, 0);
	if (label === 'person') return parts.length === 1 || total >= (isCapitalised ? -3 : -2);
	if (!isCapitalised) return total >= parts.length + 2;
	if (parts[0].weight < 0 || !parts.every(maybeName)) return false;
	const hasListedName = parts.some((part) => isListed(part) && part.weight > 0);
	if (parts.length === 1) return label === 'name' ? total === SURE : total >= 1;
	return hasListedName ? total >= 0 : total >= 1 && parts.every((part) => !(part.flags & ORDINARY));
}

/**
 * Reports the name at `start` that a key or field announces. `limit` is where the value is known
 * to end; in running text, it ends with the capitalised words.
 */
export function findLabelledName(
	scan: Scan,
	start: number,
	limit: number | undefined,
	label: Label,
): void {
	const { text } = scan;
	const end = matchEnd(NAME, text, start);
	if (end < 0 || NOBODY.test(text.slice(start, end))) return;
	const isWhole =
		limit !== undefined && (end === limit || (end === limit - 1 && text[end] === '.'));
	if (!(kindAt(text, start) & CASED)) {
		const isShort = end - start > 1 && end - start <= (kindAt(text, start) & LETTER ? 40 : 8);
		if (label === 'person' && isShort) report(scan, start, end, 'person');
		return;
	}
	let parts = partsOf(text, start, end, isWhole);
	if (!isWhole) {
		const stop = parts.findIndex(
			(part, index) =>
				(!(kindAt(text, part.start) & UPPER) && CUES_WITHIN.of(part.hash) !== 'particle') ||
				part.weight === EVERYDAY ||
				(index > 0 && text[part.start - 2] === ','),
		);
		if (stop >= 0) parts = parts.slice(0, stop);
	}
	const named = parts.filter((part) => !part.isInitial && CUES_WITHIN.of(part.hash) !== 'particle');
	if (named.length === 0) return;
	if (named.length > 1 && CUES_WITHIN.of(named[named.length - 1].hash) === 'thingTail') return;

	if (isName(named, label, (kindAt(text, start) & UPPER) > 0))
		report(scan, parts[0].start, parts[parts.length - 1].end, 'person');
}
