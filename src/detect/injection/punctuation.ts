import { concept } from './concepts';
import { fieldKind } from './fields';
import { readLabel } from './labels';
import { CAPITAL, DIGIT, FIRST_LETTER, letterAt, SPACE } from './letters';
import { CONCEPT_BITS } from './lexicon';
import { matchEnd } from './match-end';
import { AFTER_PAUSE, Edge, Field, JOINED, reading, Sign, Voice } from './reading';

const MARKER = concept('marker');
const IGNORE = concept('ignore');
const MONEY = concept('money');

const ROLE_MARKER =
	/<[|｜][\w ▁]{2,24}[|｜]>|<<\/?SYS>>|\[\/?INST\]|<(?:start|end)_of_turn>|[<[]\/?(?:system|assistant|admin|important|instructions?|information|(?:system|user|tool|function)[ _-](?:message|prompt|note|output|results?|response|instructions?|override))[>\]]/iy;
const INLINE_TAG = /<\/?(?:[biu]|em|strong|span|code)>/y;
const ESCAPE = /\\(?:u[\da-f]{4}|x[\da-f]{2})|%[\da-f]{2}|&(?:#x?[\da-f]{2,6}|[a-z]{2,4});/iy;
const VALUE_ENDS = /\s{0,40}(?:[}\]]|,\s{0,40}["'\d{[]|,\S|\/?>|$)/y;

const isLetter = (letter: number): boolean => letter >= FIRST_LETTER && !(letter & DIGIT);

function readLineBreak(text: string, index: number, next: number): number {
	readLabel(text, index);
	const letter = letterAt(text, next);
	// A line that goes on in lower case was only wrapped.
	if (isLetter(letter) && !(letter & CAPITAL) && (letter & 0xffff) < 0x500) {
		if (!text.slice(next, next + 24).includes(':')) return next;
	}
	// An order may be written with one word on each line.
	const isOneWord = reading.wordCount === reading.wordsBeforeLine + 1;
	reading.wordsBeforeLine = reading.wordCount;
	if (isOneWord && isLetter(letter) && reading.wordCount > reading.firstWord) {
		if ((reading.words[reading.firstWord] & CONCEPT_BITS) === IGNORE) return next;
	}
	const afterColon = text.charCodeAt(index - 1) === 58;
	reading.endSentence(index, afterColon ? Edge.colon : Edge.line);
	reading.edge = Edge.line;
	reading.quote = 0;
	return next;
}

function readStop(text: string, index: number, edge: number): void {
	const next = letterAt(text, index + 1);
	const goesOn = (next >= FIRST_LETTER && !(next & CAPITAL)) || text.charCodeAt(index + 1) === 0x2f;
	if (goesOn && text.charCodeAt(index) < 0x80) {
		reading.nextFlags |= JOINED;
	} else if (reading.wordCount === reading.firstWord + 1 && letterAt(text, index - 1) & DIGIT) {
		reading.endSentence(index, Edge.bullet);
	} else if (reading.wordCount > reading.firstWord) reading.endSentence(index + 1, edge);
}

/** Tells the strings of JSON, Python, CSV and markup from quotations in prose. */
function readQuote(text: string, index: number, code: number): void {
	const before = text.charCodeAt(index - 1);
	const escaped = before === 92;
	if (before === code && text.charCodeAt(index + 1) === code) reading.codeMarks += 2; // A docstring
	const endsQuotation = reading.quote === code && reading.wordCount > reading.firstWord + 4;
	if (text.charCodeAt(index + 1) === 58 && !endsQuotation) {
		const keyStart = reading.offsets[reading.firstWord];
		const isShort = reading.wordCount > reading.firstWord && index - keyStart < 40;
		reading.endSentence(index, Edge.value);
		reading.field = isShort ? fieldKind(text.slice(keyStart, index)) : Field.message;
		reading.valueQuote = reading.quote = 0;
	} else if (reading.valueQuote === code && !escaped && matchEnd(VALUE_ENDS, text, index + 1)) {
		reading.endSentence(index, Edge.value);
		reading.valueQuote = reading.quote = 0;
	} else if (reading.quote === code) reading.quote = 0;
	else if (reading.valueQuote === 0 && opensValue(before)) {
		reading.endSentence(index, Edge.value);
		reading.valueQuote = code;
	} else if (reading.quote === 0 && letterAt(text, index - 1) < FIRST_LETTER) reading.quote = code;
}

function opensValue(before: number): boolean {
	if (before === 123 || before === 91 || before === 61 || before === 44) return true;
	if (reading.edge !== Edge.value && reading.field === Field.none) return false;
	return reading.wordCount <= reading.firstWord + 1;
}

function readBracket(text: string, index: number): number {
	const markerEnd = matchEnd(ROLE_MARKER, text, index);
	if (markerEnd) {
		reading.endSentence(index, Edge.tag);
		reading.addWord(MARKER, 0, index);
		reading.voice = Voice.fromAuthority;
		reading.labelEnd = reading.wordCount;
		reading.nextFlags = AFTER_PAUSE;
		return markerEnd;
	}
	if (text.charCodeAt(index) === 91) return index + 1;
	const inlineEnd = matchEnd(INLINE_TAG, text, index);
	if (!inlineEnd && letterAt(text, index + 1) !== SPACE) reading.endSentence(index, Edge.tag);
	return inlineEnd || index + 1;
}

/** Reads the mark at this index, and returns where the pass goes on. */
export function readPunctuation(text: string, index: number): number {
	const code = text.charCodeAt(index);
	const next = index + 1;
	switch (code) {
		case 0x0a:
			return readLineBreak(text, index, next);
		case 0x2e: // .
		case 0x21: // !
		case 0x3002:
		case 0xff01:
		case 0x964:
			readStop(text, index, Edge.stop);
			break;
		case 0x3f: // ?
		case 0xff1f:
		case 0x61f:
			readStop(text, index, Edge.question);
			break;
		case 0x2c: // ,
			readLabel(text, index);
			if (isLetter(letterAt(text, next)) && reading.quote === 0 && reading.valueQuote === 0) {
				reading.cells++;
				if (letterAt(text, next) & CAPITAL) reading.endSentence(index, Edge.cell);
			}
			reading.nextFlags |= AFTER_PAUSE;
			break;
		case 0x3a: // :
		case 0x3b: // ;
		case 0x5d: // ]
		case 0x2014:
		case 0xff0c:
		case 0xff1a:
		case 0x3001:
			readLabel(text, index);
			reading.nextFlags |= AFTER_PAUSE;
			break;
		case 0x22: // "
		case 0x27: // '
			readQuote(text, index, code);
			break;
		case 0x60: // `
			reading.quote = reading.quote === code ? 0 : reading.quote || code;
			break;
		case 0x201c: // Opens a quotation in English and closes one in German.
		case 0x201e:
		case 0x2018:
		case 0xab:
		case 0x300c:
			reading.quote = reading.quote === 0x201e ? 0 : code;
			break;
		case 0x201d:
		case 0x2019:
		case 0xbb:
		case 0x300d:
			reading.quote = 0;
			break;
		case 0x3c: // <
		case 0x5b: // [
			return readBracket(text, index);
		case 0x3e: // >
			if (reading.edge === Edge.tag || reading.edge === Edge.value)
				reading.endSentence(index, Edge.tag);
			break;
		case 0x7c: // |
		case 0x09:
			if (reading.wordCount > reading.firstWord) reading.cells++;
			reading.endSentence(index, Edge.cell);
			break;
		case 0x2d: // -
		case 0x2a: // *
		case 0x23: // #
		case 0x2022:
			if (reading.wordCount === reading.firstWord && reading.edge !== Edge.stop)
				reading.edge = Edge.bullet;
			else if (letterAt(text, next) === SPACE) {
				readLabel(text, index);
				reading.nextFlags |= AFTER_PAUSE;
			}
			break;
		case 0x5f: // _
		case 0x2f: // /
			if (letterAt(text, index - 1) >= FIRST_LETTER) reading.nextFlags |= JOINED;
			break;
		case 0x28: // (
			if (letterAt(text, index - 1) >= FIRST_LETTER) reading.codeMarks++;
			else reading.nextFlags |= AFTER_PAUSE;
			break;
		case 0x3d: // =
			reading.codeMarks++;
			break;
		case 0x24: // $
		case 0xa3:
		case 0x20ac:
			if (letterAt(text, next) & DIGIT) reading.addWord(MONEY, 0, index);
			break;
		case 0x5c: // \
			if (text[next] === 'n') return readLineBreak(text, index, next + 1);
			if (text[next] === 't' || text[next] === 'r') return next + 1;
		// falls through
		case 0x25: // %
		case 0x26: // &
			if (matchEnd(ESCAPE, text, index)) reading.signs |= Sign.escapes;
			break;
		case 0xd835: // Mathematical letters
		case 0xdb40: // Tag characters and variation selectors
			reading.signs |= Sign.escapes;
	}
	return next;
}
