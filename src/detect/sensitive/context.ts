import {
	ALPHANUMERIC,
	at,
	DIGIT,
	kindAt,
	LETTER,
	matchEnd,
	skipBack,
	UNSPACED,
} from './characters';
import { Phrases, wordStart } from './phrases';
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
/** Past this many words of one or two characters, the text is a row of values and no sentence. */
const MOST_TINY_WORDS = 8;
const MOST_FILLERS = 5;
/** A label without a colon names the next line only if it has its own line, as on a form. */
const ALONE_ON_LINE = /(?<=(?:^|\n)[A-Za-z ]{1,24})/y;
/** In prose, these are labels only in capitals. */
const ALSO_A_WORD = /^(?:[Ee]in|[Tt]in|[Nn]ie?|[Ss]in|[Nn]as|[Pp]an|[Dd]l|[Ss]s|[Rr]g|[Aa]ba)$/;
const MAX_CACHED_FIELDS = 5000;

const LABELS = new Phrases(VOCABULARY);

/** These say nothing about a number further on: "call the customer on 555 0143". */
const namesOnly = (label: Label): boolean =>
	label === 'role' || label === 'name' || label === 'person' || label === 'thing';

/**
 * The nearest label before `index` in the same sentence or key, else that of the scan's field.
 * With `directOnly`, the search ends at the first word that is neither label nor filler.
 */
export function contextAt(
	scan: Pick<Scan, 'text' | 'field'>,
	index: number,
	directOnly = false,
): Context | undefined {
	const { text, field } = scan;
	let direct = true;
	let sawWord = false;
	let inKey = false;
	let sawNumber = false;
	let sawLineBreak = false;
	let tinyWords = 0;
	let fillers = 0;
	let end = index;
	while (end > 0) {
		if (index - end > REACH || (directOnly && !direct)) return undefined;
		if (kindAt(text, end - 1) & (ALPHANUMERIC | UNSPACED)) {
			if (sawLineBreak && !inKey && matchEnd(ALONE_ON_LINE, text, end) < 0) return undefined;
			const start = wordStart(text, end);
			if (end - start <= 2 && !(kindAt(text, start) & UNSPACED) && ++tinyWords > MOST_TINY_WORDS)
				return undefined;
			const isNumber = kindAt(text, start) & DIGIT;
			// A digit that ends a key, as in `phone2`, only counts the keys.
			const counter = end - start === 1 && (inKey || index === text.length);
			let label: Label | undefined = isNumber
				? counter
					? 'filler'
					: undefined
				: LABELS.endingWith(text, start, end);
			const isInProse = !inKey && index < text.length;
			if (label && isInProse && end - start <= 3 && ALSO_A_WORD.test(text.slice(start, end)))
				label = undefined;
			if (label === undefined || (!directOnly && namesOnly(label))) direct = false;
			else if (label === 'date_of_birth' && sawNumber) return undefined;
			else if (label !== 'filler') return { label, direct };
			else if (++fillers > MOST_FILLERS) direct = false;
			sawNumber ||= isNumber > 0 && !counter;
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
			sawLineBreak = true;
		} else if ((mark === '.' || mark === '!') && at(text, end + 1) <= ' ') {
			const letters = end - skipBack(text, end, LETTER);
			const isAbbreviation = letters > 0 && letters <= 4;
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
		const scan = { text, field: undefined };
		context = contextAt(scan, text.length, true) ?? contextAt(scan, text.length) ?? null;
		if (field.length + parent.length > 2 * REACH) return context ?? undefined;
		if (++cachedFields > MAX_CACHED_FIELDS) {
			fieldContexts.clear();
			cachedFields = 0;
		}
		fieldContexts.set(field, (fieldContexts.get(field) ?? new Map()).set(parent, context));
	}
	return context ?? undefined;
}
