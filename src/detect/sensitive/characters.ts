export const DIGIT = 1;
export const UPPER = 2;
export const LOWER = 4;
/** A letter of a script that has no case, or a combining mark. */
export const CASELESS = 8;
/** A letter of a script that puts no spaces between words. */
export const UNSPACED = 16;
export const CASED = UPPER | LOWER;
export const LETTER = CASED | CASELESS;
export const ALPHANUMERIC = DIGIT | LETTER;

/** For character classes: letters of any script and a few rare symbols. `\p{L}` is slow to compile. */
export const LETTERS = 'A-Za-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u060b\\u0620-\\u1fff\\u3040-\\ud7af';

const KEPT_CODES = 128 * 1024;
const KNOWN = 128;
const LETTER_OR_MARK = String.raw`[\p{L}\p{Mn}\p{Mc}]`;
const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const STROKED: Record<string, string> = { ł: 'l', ø: 'o', đ: 'd', ı: 'i' };

// Filled in as characters are met: the kind in the low byte, the folded character above it.
const traits = new Int32Array(0x10000);

function describe(code: number): number {
	const character = String.fromCharCode(code);
	const lower = character.toLowerCase();
	let kind = 0;
	if (code >= 48 && code <= 57) kind = DIGIT;
	else if (lower !== character) kind = UPPER;
	else if (character.toUpperCase() !== character) kind = LOWER;
	else if (code < 0x300 || code >= 0xfe00) kind = 0;
	else if (UNSPACED_SCRIPT.test(character)) kind = UNSPACED;
	else if (new RegExp(LETTER_OR_MARK, 'u').test(character)) kind = CASELESS;
	const folded = kind & CASED && code > 0x7f ? (STROKED[lower] ?? lower.normalize('NFD')) : lower;
	return (traits[code] = KNOWN | kind | (folded.charCodeAt(0) << 8));
}

// V8 has many kinds of string, so the text in hand is read far faster from an array.
let textInHand = '';
let lengthInHand = 0;
let codes = new Uint16Array(0);
let codeBytes = Buffer.from(codes.buffer);

/** Takes a text in hand, and gives its code units until the next call. */
export function codesOf(text: string): Uint16Array {
	if (text.length > codes.length || codes.length > Math.max(text.length, KEPT_CODES)) {
		codes = new Uint16Array(Math.max(text.length, KEPT_CODES));
		codeBytes = Buffer.from(codes.buffer);
	}
	codeBytes.write((textInHand = text), 'utf16le');
	lengthInHand = text.length;
	return codes;
}

/** The UTF-16 code unit at `index`; 0 outside the text. */
function codeAt(text: string, index: number): number {
	if (text !== textInHand) return text.charCodeAt(index) || 0;
	return index < 0 || index >= lengthInHand ? 0 : codes[index];
}

/** The kind of the character at `index`, to be tested with the masks above. */
export function kindAt(text: string, index: number): number {
	const code = codeAt(text, index);
	return traits[code] || describe(code);
}

/** The character at `index`; NUL outside the text. */
export function at(text: string, index: number): string {
	return String.fromCharCode(codeAt(text, index));
}

/** The end of the run of characters of the given kinds that starts at `index`. */
export function skip(text: string, index: number, kinds: number): number {
	while (kindAt(text, index) & kinds) index++;
	return index;
}

/** The start of the run of characters of the given kinds that ends at `index`. */
export function skipBack(text: string, index: number, kinds: number): number {
	while (kindAt(text, index - 1) & kinds) index--;
	return index;
}

/**
 * Hashes a word without cutting it out of its text, blind to case and accents. It reads backwards,
 * so that the hash of the words that follow can be passed in to get the hash of a phrase.
 */
export function hashWord(text: string, start = 0, end = text.length, following = 0x1c9dc5): number {
	let hash = following;
	for (let index = end - 1; index >= start; index--) {
		const code = codeAt(text, index);
		hash = Math.imul(hash ^ ((traits[code] || describe(code)) >> 8), 0x2c9277b5) & 0x3fffffff;
		hash ^= hash >> 15;
	}
	return hash;
}

/** Where a sticky pattern's match at `index` ends, or -1. */
export function matchEnd(pattern: RegExp, text: string, index: number): number {
	pattern.lastIndex = index;
	return pattern.test(text) ? pattern.lastIndex : -1;
}

const BLOB = /[A-Za-z\d+/]{128}[A-Za-z\d+/]*/y;

/** The end of the encoded data, such as an image, that goes on from `index`; -1 if there is none. */
export function blobEnd(text: string, index: number): number {
	return kindAt(text, index + 127) & ALPHANUMERIC ? matchEnd(BLOB, text, index) : -1;
}

/** Splits a word list that is written as running text. */
export function words(list: string): string[] {
	return list.trim().split(/\s+/);
}
