// What the lexicon's reader and the script that builds it must agree on.
import { kindAt } from '../characters';

export const GIVEN = 1;
export const FAMILY = 2;
/** An ordinary word in some language. */
export const WORD = 4;
/** An everyday word. */
export const COMMON = 8;
/** A place, firm or product. */
export const PROPER = 16;
/** A given name that is widespread. */
export const POPULAR = 32;

// The lexicon is one size byte for each bucket, then 16 bits for each word: fingerprint and flags.
export const FLAG_BITS = 6;
export const FINGERPRINT_BITS = 10;
export const BUCKETS = 1 << 15;
export const keyOf = (hash: number): number => hash % (BUCKETS << FINGERPRINT_BITS);

export const MODEL_SIZE = 1 << 14;
export const WEIGHT_SCALE = 32;
const LONGEST_WORD = 24;
export const MAX_GRAMS = 3 * (LONGEST_WORD + 1);

/** Writes the model slots of a word's runs of two, three and four letters, and returns how many. */
export function collectGrams(text: string, start: number, end: number, grams: Int32Array): number {
	const last = Math.min(end, start + LONGEST_WORD);
	let window = 0;
	let count = 0;
	for (let index = start; index <= last; index++) {
		const letter = index < last ? kindAt(text, index) >> 8 : 1;
		window = (window << 8) | ((letter > 0xff ? letter | 0x80 : letter) & 0xff);
		grams[count++] = Math.imul(window & 0xffff, 0x9e3779b1) >>> 18;
		grams[count++] = Math.imul(window & 0xffffff, 0x85ebca6b) >>> 18;
		grams[count++] = Math.imul(window, 0xc2b2ae35) >>> 18;
	}
	return count;
}
