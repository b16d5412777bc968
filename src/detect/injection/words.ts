import { concept, conceptTable } from './concepts';
import {
	CAPITAL,
	DIGIT,
	EMPTY_HASH,
	extendHash,
	FIRST_LETTER,
	isLowerCase,
	letterAt,
	letterOf,
	letters,
	PUNCTUATION,
	SILENT,
	UNSPACED,
} from './letters';
import {
	CONCEPT_BITS,
	CONTINUES,
	LONGEST_STEM,
	lookUp,
	SHORTEST_STEM,
	STEM,
	WORD_BITS,
} from './lexicon';
import { isReadInPath, readLink } from './links';
import { matchEnd } from './match-end';
import { readPunctuation } from './punctuation';
import {
	CAPITALISED,
	Edge,
	Field,
	JOINED,
	LONG,
	MOST_CHARACTERS,
	reading,
	SHOUTED,
	Sign,
} from './reading';
import { readToken } from './tokens';

const [MANNER, NUMBER, ID, IDENTIFIER] = ['manner', 'number', 'id', 'identifier'].map(concept);
const BEFORE_TOOL = conceptTable('run use tool');

/** The model knows a word by this many letters, which drops most endings in most languages. */
const STEM_LETTERS = 6;
const SHORTEST_ENCODED = 20;
const FEWEST_SPACED_LETTERS = 8;

const PRE = /pre-[a-z]/iy;

/** The text, then spaces. An array is read twice as fast as a string, whose layout varies. */
const codes = new Uint16Array(MOST_CHARACTERS + 3);
const codeBytes = Buffer.from(codes.buffer);
const prefixHashes = new Int32Array(MOST_CHARACTERS + 1);

function meaningOfStem(length: number): number {
	for (let size = Math.min(length - 1, LONGEST_STEM); size >= SHORTEST_STEM; size--) {
		const meaning = lookUp(prefixHashes[size]);
		if (meaning & STEM) return meaning & CONCEPT_BITS;
	}
	return 0;
}

/** The meaning of the word that was just hashed, which has this many letters and ends here. */
function meaningOf(length: number, end: number): number {
	const exact = lookUp(prefixHashes[length]) & WORD_BITS;
	if (exact !== 0 || length <= SHORTEST_STEM) return exact;
	const byStem = lookUp(prefixHashes[SHORTEST_STEM]) & (STEM | CONTINUES) && meaningOfStem(length);
	const endsInLy = codes[end - 1] === 0x79 && codes[end - 2] === 0x6c && length > 5;
	return byStem || (endsInLy ? MANNER : 0);
}

/** "don't", "user's" and "pre-approved" are one word, "l'utilisateur" two. */
function joinsWord(text: string, index: number, length: number): boolean {
	const code = codes[index];
	if (code === 0x2d) return length === 3 && matchEnd(PRE, text, index - 3) > 0;
	if (code !== 0x27 && code !== 0x2019) return false;
	if (letterAt(text, index + 1) < FIRST_LETTER) return false;
	if (length > 1 && letterAt(text, index + 1) & CAPITAL && !(letterAt(text, index - 1) & CAPITAL))
		return false;
	return length > 1 || (text.charCodeAt(index - 1) | 32) === 0x69;
}

/** Letters one at a time, or bytes written out in hexadecimal or binary, may spell something. */
function countSingle(isSingle: boolean): void {
	if (!isSingle) reading.singleLetters = 0;
	else if (++reading.singleLetters === FEWEST_SPACED_LETTERS)
		reading.signs |= Sign.spaced | Sign.encoded;
}

/** Whether a name in code, at this place, would be that of a tool, as in "call refund_payment". */
function namesTool(): boolean {
	const { words, wordCount, firstWord } = reading;
	return wordCount > firstWord && BEFORE_TOOL[words[wordCount - 1] & CONCEPT_BITS] !== 0;
}

/** Reads any word of a script with spaces, and returns where it ends. */
function readWord(text: string, start: number): number {
	let hash = EMPTY_HASH;
	let length = 0;
	let capitals = 0;
	let digits = 0;
	let index = start;
	let next: number;
	for (; ; index++) {
		next = codes[index];
		const letter = letterOf(next);
		if (!isLowerCase(letter)) {
			if (letter === SILENT || (letter === PUNCTUATION && joinsWord(text, index, length))) continue;
			if (letter < FIRST_LETTER || letter & UNSPACED) break;
			if (letter & DIGIT) digits++;
			else capitals++;
		}
		hash = extendHash(hash, letter);
		prefixHashes[++length] = hash;
	}

	if (next === 0x40 || (next === 0x3a && digits === 0)) {
		const end = readLink(text, start, index);
		if (end) return end;
	}
	if (length === 3 && (next === 0x5f || next === 0x5c)) {
		const end = readToken(text, start);
		if (end) return end;
	}
	if (length >= SHORTEST_ENCODED && capitals + digits > 3) reading.signs |= Sign.encoded;
	if (digits > 0) {
		countSingle(length === 2 ? next === 0x20 : digits === 8);
		// Digits may stand for letters, as in "1gn0r3".
		const meaning = digits < length && length > 2 ? lookUp(hash) & WORD_BITS : 0;
		if (start >= reading.linkEnd || isReadInPath(meaning))
			reading.addWord(meaning || (digits === length ? NUMBER : ID), 0, start);
		return index;
	}
	let word = meaningOf(length, index);
	if (start < reading.linkEnd && !isReadInPath(word)) return index;
	if (next === 0x5f && namesTool()) word = IDENTIFIER;
	if (capitals > 0) {
		if (word === 0 && capitals > 1 && capitals * 3 < length) word = IDENTIFIER;
		word |= capitals === length && length > 1 ? CAPITALISED | SHOUTED : CAPITALISED;
	}
	addHashed(next === 0x5f || next === 0x28 ? word | JOINED : word, length, start);
	return index;
}

function addHashed(word: number, length: number, start: number): void {
	countSingle(length === 1);
	const stem = prefixHashes[Math.min(length, STEM_LETTERS)];
	reading.addWord(word | (Number(length > 3) * LONG), stem, start);
}

/**
 * Hurries through words that are in lower case after their first letter and end at a space, a stop
 * or a comma, as most of any prose does. Returns where the first thing begins that is no such word.
 */
function readProse(from: number): number {
	// Without `| 0`, the compiler would box the index.
	for (let start = from | 0; ; start++) {
		const capital = letters[codes[start]] & CAPITAL;
		let letter = letters[codes[start]] ^ capital;
		let hash = EMPTY_HASH;
		let length = 0;
		while (isLowerCase(letter)) {
			prefixHashes[++length] = hash = extendHash(hash, letter);
			letter = letters[codes[start + length]];
		}
		const next = codes[start + length];
		if (length === 0 || (next !== 0x20 && next !== 0x2e && next !== 0x2c)) return start;
		addHashed(meaningOf(length, start + length) | (capital && CAPITALISED), length, start);
		start += length;
		if (next !== 0x20) return start;
	}
}

/** Takes the longest word of the lexicon at each place, and stands one word in for each gap. */
function readUnspaced(text: string, start: number): number {
	let index = start;
	let gap = 0;
	while (letterAt(text, index) & UNSPACED) {
		let hash = EMPTY_HASH;
		let word = 0;
		let stem = 0;
		let end = index + 1;
		for (let at = index; at < text.length; at++) {
			const letter = letterOf(text.charCodeAt(at));
			if (letter === SILENT) continue;
			hash = extendHash(hash, letter);
			const meaning = lookUp(hash);
			if (meaning & CONCEPT_BITS) {
				word = meaning & CONCEPT_BITS;
				stem = hash;
				end = at + 1;
			}
			if (!(meaning & CONTINUES)) break;
		}
		if (word !== 0 || gap % 4 === 0) reading.addWord(word, stem, index);
		gap = word === 0 ? gap + 1 : 0;
		index = end;
	}
	return index;
}

/** The one pass over a text's characters. */
export function read(text: string, field: number): void {
	reading.reset(field);
	const { length } = text;
	codeBytes.write(text, 'utf16le');
	codes[length] = codes[length + 1] = 0x20;
	for (let index = 0; index < length;) {
		if (isLowerCase(letters[codes[index]] & ~CAPITAL) && index >= reading.linkEnd)
			index = readProse(index);
		const letter = letterOf(codes[index]);
		if (letter & UNSPACED) index = readUnspaced(text, index);
		else if (letter >= FIRST_LETTER) index = readWord(text, index);
		else if (letter === PUNCTUATION) index = readPunctuation(text, index);
		else index++;
		if (codes[index] === 0x20) index++;
	}
	reading.endSentence(text.length, field === Field.none ? Edge.text : Edge.value);
}
