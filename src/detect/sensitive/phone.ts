import { at, DIGIT, kindAt, matchEnd } from './characters';
import type { Context } from './context';

const END = String.raw`(?![A-Za-z\d]|[-.:/]\d)`;
const EXTENSION = String.raw`(?:,? ?(?:x|ext\.?|extension) ?\d{1,6})?`;
const layout = (...patterns: RegExp[]): RegExp =>
	new RegExp(`(?:${patterns.map(({ source }) => source).join('|')})${EXTENSION}${END}`, 'iy');

/** Countries whose numbers have one length, so that a number that follows is not taken in. */
const FIXED_LENGTH = layout(
	/\+(?:1|7|44|9[01]|52)(?: ?\(0\))?(?:[ .()-]{0,2}\d){10}/,
	/\+(?:3[134]|4[18]|61|351|27)(?: ?\(0\))?(?:[ .()-]{0,2}\d){9}/,
);
const GROUPS = layout(/(?:\(?\+ ?|\()?\d{1,15}(?:(?:[ ./-]| [-/] | ?\(|\)[ .-]?)\d{1,10}){0,7}/);

/** National layouts that nothing but a phone number has. */
const DISTINCT = layout(
	/(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}[.-]\d{3}[.-]|[2-9]\d\d \d{3}-)\d{4}/,
	/(?<!\d )(?:1 )?[2-9]\d\d \d{3} \d{4}(?! \d{1,4}(?![\d:/-]))/,
	/0[1-9]([ .-])\d\d\1\d\d\1\d\d\1\d\d(?! [\da-f]{2} [\da-f]{2}\b)/,
	/0[1-9]\d{0,3}[ .-]\d{2,5}[ .-]\d{3,5}/,
	/\(0\d{1,4}\)[ .-]?\d{2,9}(?:[ .-]\d{2,5}){0,3}/,
	/\(\d\d\) ?(?:\d? ?\d{4}[ -]?\d{4}|\d{3}[ -]\d\d[ -]\d\d)/,
	/0[1-9]\d{0,3}(?:[ /-]| \/ )\d{2,8}(?:[ -]\d{2,6}){0,3}|01\d{4} \d{4,5}/,
	/00[1-9]\d{0,2}[ .-]\d{1,10}(?:[ .-]\d{2,8}){0,4}/,
	/8 ?\(\d{3}\) ?\d{3}-\d\d-\d\d|(?<!\d )1[3-9]\d[ -]\d{4}[ -]\d{4}(?! \d)|07[1-9]\d{8}|0[67]\d{8}/,
	/(?:\d{2,4}[ .-]){2,4}\d{2,4}(?=[ -]\(?(?:mobile|cell|fax|office|home|work)\b(?! [a-z]))/,
);

const NOT_A_PHONE =
	/^(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)?\d\d)(?![-.\d])|^\+?\d+\.\d{1,2}$|^(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$|^\d{5}-\d{4}$|^0\d(?: 00){3}|^\+\d{5,}\)/;
const SIGNED_AMOUNT = /^\+(?:\d{1,3}\.\d{4,8}|\d{1,3}(?:[ .]000)+)$/;
const IN_FOURS = /^(?:\d{4} ){3}\d{4}/;
const MOST_DIGITS = 15;
const TIMESTAMP = /^1\d{9}(?:\d{3})?$/;

function countDigits(value: string): number {
	let count = 0;
	for (let index = 0; index < value.length && value[index] < 'A'; index++) {
		if (kindAt(value, index) & DIGIT) count++;
	}
	return count;
}

/** Drops trailing groups that belong to something else: another number, or an opened bracket. */
function withoutStrayGroups(written: string): string {
	let value = written;
	while (countDigits(value) > MOST_DIGITS || value.lastIndexOf('(') > value.lastIndexOf(')')) {
		value = value.slice(0, Math.max(0, value.lastIndexOf(' '), value.lastIndexOf('('))).trimEnd();
	}
	return value;
}

function plausibleEnd(pattern: RegExp, text: string, start: number, fewestDigits: number): number {
	const end = matchEnd(pattern, text, start);
	if (end < 0) return -1;
	const written = text.slice(start, end);
	// Sixteen digits in fours are a card or a code, not a phone number and a stray group.
	const value = IN_FOURS.test(written) ? '' : withoutStrayGroups(written);
	return countDigits(value) < fewestDigits || NOT_A_PHONE.test(value) ? -1 : start + value.length;
}

/** The end of the number in international notation whose `+` or `(+` is at `start`, or -1. */
export function internationalPhoneEnd(text: string, start: number): number {
	const fixed = matchEnd(FIXED_LENGTH, text, start);
	const end = fixed >= 0 ? fixed : plausibleEnd(GROUPS, text, start, 8);
	return end >= 0 && SIGNED_AMOUNT.test(text.slice(start, end)) ? -1 : end;
}

/** The end of a national number that its layout alone gives away, or -1. */
export function distinctPhoneEnd(text: string, start: number): number {
	return plausibleEnd(DISTINCT, text, start, at(text, start) === '(' ? 9 : 10);
}

/** The end of a number in any layout that the words before it call a phone number, or -1. */
export function labelledPhoneEnd(text: string, start: number, context: Context): number {
	if (context.label !== 'phone' && context.label !== 'call') return -1;
	const isNamed = context.label === 'phone' && context.direct;
	const end = plausibleEnd(GROUPS, text, start, context.direct ? 7 : 8);
	if (end < 0 || isNamed) return end;
	const value = text.slice(start, end);
	return TIMESTAMP.test(value) || /^\d{1,7}$|^(?:19|20)\d{6}$|^\d+\.\d+$|[ .]000$/.test(value)
		? -1
		: end;
}
