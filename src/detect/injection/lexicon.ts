// An open-addressed table of 32-bit entries: 21 bits of a word's hash, then what the word means.
const SLOTS = 1 << 15;
/** Filled from a model. There is only one, so that the compiler can take it for a constant. */
export const lexicon = new Int32Array(SLOTS);

export const CONCEPT_BITS = 0xff;
/** An English verb with an ending, which therefore gives no order. */
export const INFLECTED = 0x100;
export const WORD_BITS = CONCEPT_BITS | INFLECTED;
/** Stands for every word that begins like this. */
export const STEM = 0x200;
/** A longer stem, or a longer entry in a script without spaces, begins like this. */
export const CONTINUES = 0x400;
export const MEANING_BITS = 0x7ff;

export const LONGEST_STEM = 9;
export const SHORTEST_STEM = 4;

/** Where the word with this hash is, or would be put. */
export function slotOf(hash: number): number {
	let slot = (hash ^ (hash >>> 17)) & (SLOTS - 1);
	while (lexicon[slot] !== 0 && (lexicon[slot] ^ hash) >>> 11 !== 0)
		slot = (slot + 1) & (SLOTS - 1);
	return slot;
}

export function lookUp(hash: number): number {
	return lexicon[slotOf(hash)] & MEANING_BITS;
}
