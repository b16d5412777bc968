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
	SPACE,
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
import { matchEnd } from './match-end';
import { readPunctuation } from './punctuation';
import {
	CAPITALISED,
	Edge,
	JOINED,
	LONG,
	MOST_CHARACTERS,
	reading,
	SHOUTED,
	Sign,
} from './reading';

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

/** The text, then a space. An array is read twice as fast as a string, whose layout varies. */
const codes = new Uint16Array(MOST_CHARACTERS + 1);
const codeBytes = Buffer.from(codes.buffer);
const prefixHashes = new Int32Array(MOST_CHARACTERS + 1);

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

/** Letters one at a time, or bytes written out in hexadecimal or binary, may spell something. */
function countSingle(isSingle: boolean): void {
	if (!isSingle) reading.singleLetters = 0;
	else if (++reading.singleLetters === FEWEST_SPACED_LETTERS)
		reading.signs |= Sign.spaced | Sign.encoded;
}

function readWord(lexicon: Int32Array, text: string, start: number): number {
	let hash = EMPTY_HASH;
	let length = 0;
	let capitals = 0;
	let digits = 0;
	let index = start;
	let next: number;
	for (; ; index++) {
		next = codes[index];
		let letter = letters[next];
		if (letter < FIRST_LETTER || letter >= CAPITAL) {
			if (letter === SPACE) break;
			if (letter === UNSEEN) letter = letterOf(next);
			if (letter === SILENT || (letter === PUNCTUATION && joinsWord(text, index, length))) continue;
			if (letter < FIRST_LETTER || letter & UNSPACED) break;
			if (letter & DIGIT) digits++;
			else if (letter & CAPITAL) capitals++;
		}
		hash = extendHash(hash, letter);
		prefixHashes[++length] = hash;
	}

	if (next === 0x40 || (next === 0x3a && digits === 0)) {
		const end = readLink(text, start, index);
		if (end) return end;
	}
	if (length >= SHORTEST_ENCODED && capitals + digits > 3) reading.signs |= Sign.encoded;
	if (digits > 0) {
		countSingle(length === 2 ? next === 32 : digits === 8);
		// Digits may stand for letters, as in "1gn0r3".
		const meaning = digits < length && length > 2 ? lookUp(lexicon, hash) & WORD_BITS : 0;
		if (start >= reading.linkEnd || isReadInPath(meaning))
			reading.addWord(meaning || (digits === length ? NUMBER : ID), 0, start);
		return index;
	}
	countSingle(length === 1);

	let word = meaningOf(lexicon, hash, length);
	if (word === 0 && length > 5 && codes[index - 1] === 0x79 && codes[index - 2] === 0x6c)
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
	reading.addWord(word, prefixHashes[Math.min(length, STEM_LETTERS)], start);
	return index;
}

/** Takes the longest word of the lexicon at each place, and stands one word in for each gap. */
function readUnspaced(lexicon: Int32Array, text: string, start: number): number {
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
export function read(lexicon: Int32Array, text: string, field: number): void {
	reading.reset(field);
	const { length } = text;
	codeBytes.write(text, 'utf16le');
	codes[length] = 32;
	for (let index = 0; index < length;) {
		const letter = letterOf(codes[index]);
		if (letter & UNSPACED) index = readUnspaced(lexicon, text, index);
		else if (letter >= FIRST_LETTER) index = readWord(lexicon, text, index);
		else if (letter === PUNCTUATION) index = readPunctuation(text, index);
		else index++;
		if (codes[index] === 32) index++;
	}
	reading.endSentence(text.length, field === 0 ? Edge.text : Edge.value);
}
