import {
	ALPHANUMERIC,
	at,
	blobEnd,
	CASED,
	DIGIT,
	kindAt,
	matchEnd,
	skip,
	skipBack,
} from './characters';
import { UPPER } from './characters';
import { contextAt, type Context } from './context';
import { DATE_OF_BIRTH, LABELLED_FORMATS, LETTERED_FORMATS, NUMERIC_FORMATS } from './formats';
import { STANDARD, type Format } from './formats';
import { ibanEnd } from './iban';
import { findIpv4 } from './ip-address';
import { distinctPhoneEnd, internationalPhoneEnd, labelledPhoneEnd } from './phone';
import { report, type Scan } from './scan';

/** At least six digits close together: what every number worth a closer look starts with. */
const MANY_DIGITS = /\d(?:[ ./()-]{0,3}[A-Za-z]{0,4} ?\d){5}/y;
const SHORT_DATE =
	/\d\d?(?:[a-z]{2}|\.|º)?[ ,-]{1,2}(?:[\wà-ž]{2,12}[ .,-]{1,2}){0,3}\d\d|\d\d?[./]\d\d?[./]\d\d/iy;
const ISO_DATE = /\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]{2,15}|(?![\d-]))/y;
/** A small number after three others, or after four with letters between, starts nothing. */
const DEEP_IN_ROW =
	/(?<= \d{1,3} \d{1,3} \d{1,3} )\d\d? |(?<=(?:\d{1,3} ?[A-Za-z]?[ /]){4})\d\d?[A-Za-z]?[ /]/y;
/** A small number before a word starts a date at most. */
const COUNT = /\d\d? [A-Za-z]{1,12} /y;
const CODE_TAIL = /(?:[-.:]?[A-Za-z\d]){0,200}/y;
const LONGEST_WORD = 34;

function tryFormat(scan: Scan, start: number, { type, pattern, check }: Format): number {
	const end = matchEnd(pattern, scan.text, start);
	if (end < 0) return -1;
	if (check && !check(scan.text.slice(start, end).replace(/\W/g, '').toUpperCase())) return -1;
	report(scan, start, end, type);
	return end;
}

function tryFormats(scan: Scan, start: number, formats: Format[] = []): number {
	for (const format of formats) {
		const end = tryFormat(scan, start, format);
		if (end >= 0) return end;
	}
	return -1;
}

function reportAs(type: string, scan: Scan, start: number, end: number): number {
	if (end >= 0) report(scan, start, end, type);
	return end;
}

function findLabelled(scan: Scan, start: number, context: Context | undefined): number {
	if (!context) return -1;
	if (context.label === 'date_of_birth') return tryFormat(scan, start, DATE_OF_BIRTH);
	const formats = LABELLED_FORMATS[context.label];
	const end = context.direct && formats?.direct ? tryFormat(scan, start, formats.direct) : -1;
	return end >= 0 ? end : tryFormats(scan, start, formats?.near);
}

function findLettered(scan: Scan, start: number): number {
	let end = reportAs('iban', scan, start, ibanEnd(scan.text, start));
	if (end >= 0 || matchEnd(STANDARD, scan.text, start) >= 0) return end;
	const context = contextAt(scan, start);
	end = findLabelled(scan, start, context);
	if (end >= 0 || (context?.label === 'reference' && context.direct)) return end;
	return tryFormats(scan, start, LETTERED_FORMATS);
}

function findNumeric(scan: Scan, start: number): number {
	const { text } = scan;
	const before = at(text, start - 1);
	const bracketed = before === '(' ? start - 1 : start;
	const plus = before === ' ' && !(kindAt(text, start - 3) & DIGIT) ? start - 2 : start - 1;
	if (at(text, plus) === '+' && !(kindAt(text, plus - 1) & DIGIT)) {
		const enclosed = at(text, plus - 1) === '(' && at(text, skip(text, start, DIGIT)) === ')';
		const first = enclosed ? plus - 1 : plus;
		const end =
			plus === start - 1 || skip(text, start, DIGIT) - start <= 2
				? internationalPhoneEnd(text, first)
				: -1;
		if (end >= 0) return reportAs('phone', scan, first, end);
	}
	let end = findIpv4(scan, start);
	if (end >= 0 || before === '$' || before === '€' || before === '£') return end;

	const context = contextAt(scan, start);
	const dateEnd = matchEnd(ISO_DATE, text, start);
	if (dateEnd >= 0 && context?.label !== 'date_of_birth') return dateEnd;
	if ((end = findLabelled(scan, start, context)) >= 0) return end;

	const first = at(text, skip(text, start, DIGIT)) === ')' ? bracketed : start;
	const isNamedPhone = context?.label === 'phone' && context.direct;
	const isReference = context?.direct && /^(?:reference|version)$/.test(context.label);
	if (isReference) return -1;
	if (!isNamedPhone && (end = tryFormats(scan, start, NUMERIC_FORMATS)) >= 0) return end;
	// In a row of numbers, any few of them may look like a phone number.
	const isInRow = before === ' ' && kindAt(text, start - 2) & DIGIT && at(text, start) === '0';
	end = isInRow ? -1 : distinctPhoneEnd(text, first);
	if (end < 0 && context) end = labelledPhoneEnd(text, first, context);
	if (end < 0 && isNamedPhone) return tryFormats(scan, start, NUMERIC_FORMATS);
	return reportAs('phone', scan, first, end);
}

/** Values with too few digits to stand out: only a label makes them personal. */
function findShort(scan: Scan, start: number): number {
	const { text } = scan;
	const digitsEnd = skip(text, start, DIGIT);
	if (digitsEnd - start >= 3 && at(text, digitsEnd) !== '年') {
		return findLabelled(scan, start, contextAt(scan, start, true));
	}
	if (matchEnd(SHORT_DATE, text, start) < 0 && digitsEnd - start < 3) return findIpv4(scan, start);
	if (contextAt(scan, start)?.label !== 'date_of_birth') return findIpv4(scan, start);
	const end = tryFormat(scan, start, DATE_OF_BIRTH);
	return end >= 0 ? end : tryFormat(scan, skipBack(text, start - 1, CASED), DATE_OF_BIRTH);
}

function findAt(scan: Scan, start: number, digit: number): number {
	const { text } = scan;
	if (matchEnd(DEEP_IN_ROW, text, start) >= 0) return -1;
	const hasManyDigits = matchEnd(MANY_DIGITS, text, digit) >= 0;
	if (start < digit) {
		return hasManyDigits || skip(text, digit, ALPHANUMERIC) - start >= 6
			? findLettered(scan, start)
			: -1;
	}
	if (!hasManyDigits || matchEnd(COUNT, text, start) >= 0) return findShort(scan, start);
	// A series may stand before the digits: "AB 12 34 56 C", "X-1234567-L".
	const joint = at(text, start - 1);
	if ((joint === ' ' || joint === '-') && kindAt(text, start - 2) & CASED) {
		const series = skipBack(text, start - 1, ALPHANUMERIC);
		const isSeries = start - series <= 5 && skip(text, series, UPPER) === start - 1;
		const isLabel = contextAt(scan, start, true) !== undefined;
		const end = isSeries && !isLabel ? findLettered(scan, series) : -1;
		if (end >= 0 || (joint === '-' && !isLabel)) return end;
	}
	return findNumeric(scan, start);
}

/** Finds every kind of value that is built around digits. */
export function findNumbers(scan: Scan): void {
	const { text } = scan;
	let next = 0;
	for (const digit of scan.landmarks.digitRuns) {
		if (digit < next) continue;
		const start = skipBack(text, digit, CASED);
		const wordEnd = skip(text, digit, CASED | DIGIT);
		let end = start < digit ? blobEnd(text, digit) : -1;
		if (end < 0 && wordEnd - start <= LONGEST_WORD) end = findAt(scan, start, digit);
		// The rest of a code, decimal number or time is not a value of its own.
		if (end < 0)
			end =
				start < digit && at(text, wordEnd) === ':' ? wordEnd : matchEnd(CODE_TAIL, text, wordEnd);
		next = end;
	}
}
