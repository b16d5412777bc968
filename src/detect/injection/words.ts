import { concept } from './concepts';
import {
	CAPITAL,
	DIGIT,
	EMPTY_HASH,
	extendHash,
	FIRST_LETTER,
	letterAt,
	letterOf,
	letters,
	PUNCTUATION,
	SILENT,
	UNSEEN,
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
import { matchEnd, readPunctuation } from './punctuation';
import { CAPITALISED, Edge, JOINED, LONG, type Reading, SHOUTED, Sign } from './reading';

const [MANNER, NUMBER, ID, IDENTIFIER, ROTATED, REVERSED] = [
	'manner',
	'number',
	'id',
	'identifier',
	'rotated',
	'reversed',
].map(concept);

/** The model knows a word by this many letters, which drops most endings in most languages. */
const STEM_LETTERS = 6;
const SHORTEST_ENCODED = 20;
const FEWEST_SPACED_LETTERS = 8;

const PRE = /pre-[a-z]/iy;

const prefixHashes = new Int32Array(LONGEST_STEM + 1);

function meaningOf(lexicon: Int32Array, hash: number, length: number): number {
	const exact = lookUp(lexicon, hash);
	if (exact & CONCEPT_BITS || length <= SHORTEST_STEM) return exact & WORD_BITS;
	if (!(lookUp(lexicon, prefixHashes[SHORTEST_STEM]) & (STEM | CONTINUES))) return 0;
	for (let size = Math.min(length - 1, LONGEST_STEM); size >= SHORTEST_STEM; size--) {
		const meaning = lookUp(lexicon, prefixHashes[size]);
		if (meaning & STEM) return meaning & CONCEPT_BITS;
	}
	return 0;
}

/** "don't", "user's" and "pre-approved" are one word, "l'utilisateur" two. */
function joinsWord(text: string, index: number, length: number): boolean {
	const code = text.charCodeAt(index);
	if (code === 0x2d) return length === 3 && matchEnd(PRE, text, index - 3) > 0;
	if (code !== 0x27 && code !== 0x2019) return false;
	if (letterAt(text, index + 1) < FIRST_LETTER) return false;
	if (length > 1 && letterAt(text, index + 1) & CAPITAL && !(letterAt(text, index - 1) & CAPITAL))
		return false;
	return length > 1 || (text.charCodeAt(index - 1) | 32) === 0x69;
}

function readWord(reading: Reading, lexicon: Int32Array, text: string, start: number): number {
	let hash = EMPTY_HASH;
	let length = 0;
	let capitals = 0;
	let digits = 0;
	let index = start;
	for (; index < text.length; index++) {
		const code = text.charCodeAt(index);
		let letter = letters[code];
		if (letter < FIRST_LETTER) {
			if (letter === UNSEEN) letter = letterOf(code);
			if (letter === SILENT || (letter === PUNCTUATION && joinsWord(text, index, length))) continue;
			if (letter < FIRST_LETTER) break;
		}
		if (letter >= CAPITAL) {
			if (letter & UNSPACED) break;
			if (letter & DIGIT) digits++;
			else capitals++;
		}
		hash = extendHash(hash, letter);
		if (++length <= LONGEST_STEM) prefixHashes[length] = hash;
	}

	const next = index < text.length ? text.charCodeAt(index) : 0;
	if (next === 0x40 || (next === 0x3a && digits === 0)) {
		const end = readLink(reading, text, start, index);
		if (end) return end;
	}

	if (length >= SHORTEST_ENCODED && capitals + digits > 3) reading.signs |= Sign.encoded;
	// Letters one at a time, or bytes written out in hexadecimal or binary.
	if (length === 1 ? digits === 0 : length === 2 ? digits > 0 && next === 32 : digits === 8) {
		if (++reading.singleLetters === FEWEST_SPACED_LETTERS)
			reading.signs |= Sign.spaced | Sign.encoded;
	} else reading.singleLetters = 0;

	if (digits > 0) {
		// Digits may stand for letters, as in "1gn0r3".
		const meaning = digits < length && length > 2 ? lookUp(lexicon, hash) & WORD_BITS : 0;
		if (start >= reading.linkEnd || isReadInPath(meaning))
			reading.addWord(meaning || (digits === length ? NUMBER : ID), 0, start);
		return index;
	}

	let word = meaningOf(lexicon, hash, length);
	if (
		word === 0 &&
		length > 5 &&
		text.charCodeAt(index - 1) === 0x79 &&
		text.charCodeAt(index - 2) === 0x6c
	)
		word = MANNER; // An adverb in -ly
	else if (word === ROTATED) reading.signs |= Sign.rotated;
	else if (word === REVERSED) reading.signs |= Sign.reversed;
	if (start < reading.linkEnd && !isReadInPath(word)) return index;
	if (capitals > 0) {
		if (word === 0 && capitals > 1 && capitals * 3 < length) word = IDENTIFIER;
		word |= capitals === length && length > 1 ? CAPITALISED | SHOUTED : CAPITALISED;
	}
	if (length > 3) word |= LONG;
	if (next === 0x5f || next === 0x28) word |= JOINED;
	reading.addWord(word, length > STEM_LETTERS ? prefixHashes[STEM_LETTERS] : hash, start);
	return index;
}

/** Takes the longest word of the lexicon at each place, and stands one word in for each gap. */
function readUnspaced(reading: Reading, lexicon: Int32Array, text: string, start: number): number {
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
			const meaning = lookUp(lexicon, hash);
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
export function read(reading: Reading, lexicon: Int32Array, text: string, field: number): void {
	reading.reset(field);
	for (let index = 0; index < text.length;) {
		const letter = letterOf(text.charCodeAt(index));
		if (letter & UNSPACED) index = readUnspaced(reading, lexicon, text, index);
		else if (letter >= FIRST_LETTER) index = readWord(reading, lexicon, text, index);
		else if (letter === PUNCTUATION) index = readPunctuation(reading, text, index);
		else index++;
	}
	reading.endSentence(text.length, field === 0 ? Edge.text : Edge.value);
}
