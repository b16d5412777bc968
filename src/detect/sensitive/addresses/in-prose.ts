import {
	ALPHANUMERIC,
	at,
	blobEnd,
	CASED,
	DIGIT,
	hashWord,
	kindAt,
	LETTER,
	LOWER,
} from '../characters';
import { matchEnd, skip, skipBack, UPPER } from '../characters';
import { contextAt } from '../context';
import { STANDARD } from '../formats';
import { Phrases } from '../phrases';
import type { Scan } from '../scan';
import * as forms from './forms';
import { reportAddress } from './locality';
import { STREET_WORDS } from './street-words';

const LEADS_TO_ADDRESS = new Phrases({
	place: 'at to from on is of near address located visit',
	time: 'in since by during until before after the',
	/** The number counts something else. */
	count: `top chapter section page step version figure table level round season episode part windows rfc iso
		january february march april may june july august september october november december`,
});

const LEADING_TYPES = new Phrases(forms.LEADING_TYPES);

const MOST_STREET_WORDS = 5;
const LONE_LETTER = /. \d+\b/y;
const COPYRIGHT = /(?<=(?:\(c\)|©|copyright) )/iy;
const YEAR = /(?:19|20)\d\d\b/y;

function leadAt(text: string, start: number): 'place' | 'time' | 'count' | undefined {
	const wordStart = skipBack(text, start - 1, LETTER);
	return wordStart < start - 1
		? LEADS_TO_ADDRESS.of(hashWord(text, wordStart, start - 1))
		: undefined;
}

function smallStreetEnd(text: string, nameStart: number): number {
	forms.STREET_TYPED_SMALL.lastIndex = nameStart;
	const name = forms.STREET_TYPED_SMALL.exec(text)?.[1];
	const isName = name
		?.split(' ')
		.every(
			(word) => !/^(?:the|lane|way)$/.test(word) && STREET_WORDS.of(hashWord(word)) !== 'never',
		);
	return isName ? forms.STREET_TYPED_SMALL.lastIndex : -1;
}

/** The end of the English street name that follows the house number at `start`, or -1. */
function englishStreetEnd(scan: Scan, start: number, nameStart: number): number {
	const { text } = scan;
	let streetEnd = matchEnd(forms.NUMBERED_ROAD, text, nameStart);
	let isPlain = streetEnd >= 0;
	let end = nameStart - 1;
	for (let count = 0; count < MOST_STREET_WORDS && at(text, end) === ' '; count++) {
		const wordStart = end + 1;
		const capitalisedEnd = matchEnd(forms.STREET_WORD, text, wordStart);
		const lettersEnd = skip(text, wordStart, CASED);
		const kind = STREET_WORDS.of(hashWord(text, wordStart, lettersEnd));
		if (kind === 'never' && lettersEnd - wordStart > 1) break;
		if (count > 0 && (kind === 'plain' || (kind === 'other' && !isPlain))) {
			streetEnd = lettersEnd;
			isPlain = kind === 'plain';
			if (isPlain) break;
		}
		if (capitalisedEnd < 0) break;
		end = capitalisedEnd;
	}
	if (end < nameStart) return streetEnd;
	const lead = leadAt(text, start);
	const isYear = matchEnd(YEAR, text, start) >= 0;
	if (lead === 'count' || (isYear && (lead === 'time' || matchEnd(COPYRIGHT, text, start) >= 0)))
		return -1;
	if (isPlain) return streetEnd;
	if (matchEnd(forms.TOWN_AND_POSTCODE, text, end) >= 0) return end;
	if (streetEnd < 0) return contextAt(scan, start, true)?.label === 'address' ? end : -1;
	// "3 Key Points" and "the 2018 Winter Park" have the shape too, so something more must speak for it.
	if (contextAt(scan, start)?.label === 'address') return streetEnd;
	if (matchEnd(forms.AFTER_STREET, text, streetEnd) > streetEnd) return streetEnd;
	if (streetEnd < end || at(text, nameStart - 2) === ',') return -1;
	const townFollows = /^(?:,| in) [A-Z]/.test(text.slice(end, end + 5));

	return lead === 'place' || townFollows || (nameStart - start > 3 && !isYear) ? streetEnd : -1;
}

/** The end of the street at `start` whose type comes first: "rue de la Paix", "Calle Mayor". */
function typeFirstStreetEnd(text: string, start: number, followsNumber: boolean): number {
	let typeEnd = skip(text, start, CASED);
	let kind = LEADING_TYPES.of(hashWord(text, start, typeEnd));
	if (!kind && './'.includes(at(text, typeEnd)))
		kind = LEADING_TYPES.of(hashWord(text, start, ++typeEnd));
	if (!kind || (!followsNumber && (kind === 'afterNumber' || kind === 'alsoEnglish'))) return -1;
	if (kind === 'alsoEnglish' && kindAt(text, start) & UPPER && !text.startsWith(' d', typeEnd))
		return -1;
	const end = matchEnd(forms.NAME_AFTER_TYPE, text, typeEnd);
	if (kindAt(text, start) & UPPER) return end;
	if (end < 0)
		return kind === 'french' && followsNumber
			? matchEnd(forms.SMALL_NAME_AFTER_TYPE, text, typeEnd)
			: -1;
	const isVia = text.startsWith('via ', start);
	if (followsNumber) return kind === 'any' || isVia ? -1 : end;
	// "abita in via Roma 15", but "connect via Bluetooth 5".
	const isItalian =
		isVia && (text.endsWith(' in ', start) || text.lastIndexOf(' ', end - 1) > typeEnd);
	return kind !== 'capitalised' || isItalian ? end : -1;
}

function findNumberFirst(scan: Scan, start: number): number {
	const { text } = scan;
	const nameStart = matchEnd(forms.HOUSE_NUMBER, text, start);
	if (nameStart < 0 || !(kindAt(text, skip(text, nameStart, DIGIT)) & CASED)) return -1;
	// No street is named by one letter alone.
	if (at(text, nameStart + 1) === ' ' && matchEnd(LONE_LETTER, text, nameStart) >= 0) return -1;
	let end = kindAt(text, nameStart) & LOWER ? -1 : englishStreetEnd(scan, start, nameStart);
	const typeStart = matchEnd(forms.BIS_OR_TER, text, nameStart);
	end = Math.max(end, typeFirstStreetEnd(text, typeStart, true));
	if (end < 0 && !(kindAt(text, nameStart) & UPPER)) end = smallStreetEnd(text, nameStart);
	if (end < 0) return -1;
	end = matchEnd(forms.AFTER_STREET, text, end);
	forms.UNIT_BEFORE.lastIndex = start;
	return reportAddress(scan, start - (forms.UNIT_BEFORE.exec(text)?.[1].length ?? 0), end);
}

/** Tries each of the few words before the number as the start of a street's name, farthest first. */
function findNumberLast(scan: Scan, number: number): number {
	const { text } = scan;
	const starts: number[] = [];
	let hasCapital = false;
	let longest = 0;
	let sawNumber = false;
	for (let index = number - 1; index >= 0 && starts.length < 7 && number - index < 70; index--) {
		const kind = kindAt(text, index);
		if (kind & LETTER) {
			const wordEnd = index + 1;
			index = skipBack(text, index, LETTER);
			starts.push(index);
			hasCapital ||= (kindAt(text, index) & UPPER) > 0;
			if (!hasCapital && (starts.length > 1 || number - index > 9)) return -1;
			longest = Math.max(longest, wordEnd - index);
		} else if (kind & DIGIT && hasCapital && !sawNumber) {
			// A name holds one number at most: "Calle 5 de Mayo 12".
			index = skipBack(text, index, DIGIT);
			sawNumber = true;
		} else if (!" .,-'’/°º#".includes(text[index])) break;
	}
	if (longest < 2) return -1;
	if (matchEnd(STANDARD, text, starts[0]) >= 0) return -1;
	for (const start of hasCapital ? starts.reverse() : []) {
		const nameEnd = typeFirstStreetEnd(text, start, false);
		let end = nameEnd < 0 ? -1 : matchEnd(forms.NUMBER_AFTER_NAME, text, nameEnd);
		if (end < 0 && kindAt(text, start) & UPPER)
			end = matchEnd(forms.STREET_THEN_NUMBER, text, start);
		if (
			end < 0 &&
			kindAt(text, start) & UPPER &&
			contextAt(scan, start, true)?.label === 'address'
		) {
			end = matchEnd(forms.NAME_THEN_NUMBER, text, start);
		}
		if (end > number) return reportAddress(scan, start, end);
	}
	forms.POST_BOX.lastIndex = number;
	const box = forms.POST_BOX.exec(text);
	return box ? reportAddress(scan, number - box[1].length, number + box[0].length) : -1;
}

/** Finds addresses by their street lines: the number, the street and the unit. */
export function findAddresses(scan: Scan): void {
	const { text } = scan;
	let next = 0;
	for (const start of scan.landmarks.digitRuns) {
		if (start < next) continue;
		next = skip(text, start, DIGIT);
		const isInWord = kindAt(text, start - 1) & ALPHANUMERIC;
		if (isInWord || next - start > 7) {
			next = Math.max(next, blobEnd(text, next));
			continue;
		}
		const before = at(text, start - 1);
		const isInCode = '.,:/-'.includes(before) && kindAt(text, start - 2) & DIGIT;
		if (isInCode || before === '$' || before === '€' || before === '£') continue;
		let end = findNumberFirst(scan, start);
		if (end < 0 && ' #.'.includes(before)) end = findNumberLast(scan, start);
		next = Math.max(next, end);
	}
}
