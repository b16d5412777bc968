import { ALPHANUMERIC, at, DIGIT, hashWord, kindAt, LETTER, LOWER } from './characters';
import { skipBack, UNSPACED, UPPER, words } from './characters';
import type { Scan } from './scan';
import { TOKEN_MARK } from './view';
import { VOCABULARY } from './vocabulary';

export type Label = keyof typeof VOCABULARY;

export interface Context {
	label: Label;
	/** The label names this very value ("passport no. X"), rather than standing near it. */
	direct: boolean;
}

const REACH = 64;
const MAX_CACHED_FIELDS = 5000;

/** By hash; `null` marks words that are only the tail of a phrase. */
let phrases: Map<number, Label | null> | undefined;

function indexPhrases(): Map<number, Label | null> {
	const index = new Map<number, Label | null>();
	for (const [label, list] of Object.entries(VOCABULARY)) {
		for (const phrase of words(list)) {
			let hash: number | undefined;
			for (const word of phrase.split(kindAt(phrase, 0) & UNSPACED ? '' : '_').reverse()) {
				hash = hashWord(word, 0, word.length, hash);
				if (!index.has(hash)) index.set(hash, null);
			}
			index.set(hash!, label as Label);
		}
	}
	return index;
}

/** The start of the word that ends at `end`; a change of case, as in `apiKey`, parts words. */
function wordStart(text: string, end: number): number {
	const last = kindAt(text, end - 1);
	if (last & UNSPACED) return end - 1;
	if (last & DIGIT) return skipBack(text, end, DIGIT);
	if (last & UPPER) return skipBack(text, end, UPPER);
	const start = skipBack(text, end, LETTER & ~UPPER);
	return last & LOWER && kindAt(text, start - 1) & UPPER ? start - 1 : start;
}

/** The label of the longest phrase that ends with the word at `start` to `end`. */
function labelOf(text: string, start: number, end: number): Label | undefined {
	phrases ??= indexPhrases();
	let label: Label | undefined;
	for (let hash = hashWord(text, start, end); ; hash = hashWord(text, start, end, hash)) {
		const found = phrases.get(hash);
		if (found === undefined) return label;
		if (found && (found !== 'filler' || !label)) label = found;
		for (end = start; !(kindAt(text, end - 1) & (LETTER | UNSPACED)); end--) {
			if (end === 0 || start - end > 6 || text[end - 1] === ',') return label;
			if (text[end - 1] === '\n' || text[end - 1] === TOKEN_MARK) return label;
		}
		start = wordStart(text, end);
	}
}

/**
 * The nearest label before `index` in the same sentence or key, else that of the scan's field.
 * With `directOnly`, the search ends at the first word that is neither label nor filler.
 */
export function contextAt(scan: Scan, index: number, directOnly = false): Context | undefined {
	const { text, field } = scan;
	let direct = true;
	let sawWord = false;
	let inKey = false;
	let end = index;
	while (end > 0) {
		if (index - end > REACH || (directOnly && !direct)) return undefined;
		if (kindAt(text, end - 1) & (ALPHANUMERIC | UNSPACED)) {
			const start = wordStart(text, end);
			const isNumber = kindAt(text, start) & DIGIT;
			// A digit that ends a key, as in `phone2`, only counts the keys.
			const counter = end - start === 1 && (inKey || index === text.length);
			const label = isNumber ? (counter ? 'filler' : undefined) : labelOf(text, start, end);
			if (label === undefined) direct = false;
			else if (label !== 'filler') return { label, direct };
			sawWord = true;
			end = start;
			continue;
		}
		const mark = text[--end];
		if (mark === TOKEN_MARK) return undefined;
		if (mark === ':' || mark === '=') inKey ||= !sawWord;
		else if (mark === ',' || mark === ';' || mark === '&') {
			if (inKey) return undefined;
			direct = false;
		} else if (mark === '\n') {
			if (sawWord) return undefined;
		} else if ((mark === '.' || mark === '!') && at(text, end + 1) <= ' ') {
			const isAbbreviation = end - skipBack(text, end, LETTER) <= 4;
			if (!isAbbreviation) return undefined;
		}
	}
	if (!field || !sawWord) return field;
	return directOnly ? undefined : { label: field.label, direct: false };
}

const fieldContexts = new Map<string, Map<string, Context | null>>();
let cachedFields = 0;

/** What a field's name, read together with its parent's, says about its value. */
export function contextOfField(field: string, parent = ''): Context | undefined {
	let context = fieldContexts.get(field)?.get(parent);
	if (context === undefined) {
		const text = `${parent.slice(-REACH)} ${field.slice(-REACH)}`;
		context = contextAt({ text, field: undefined, spans: [] }, text.length) ?? null;
		if (field.length + parent.length > 2 * REACH) return context ?? undefined;
		if (++cachedFields > MAX_CACHED_FIELDS) {
			fieldContexts.clear();
			cachedFields = 0;
		}
		fieldContexts.set(field, (fieldContexts.get(field) ?? new Map()).set(parent, context));
	}
	return context ?? undefined;
}
