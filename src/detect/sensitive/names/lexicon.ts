import { BUCKETS, collectGrams, FINGERPRINT_BITS, FLAG_BITS, keyOf } from './lexicon-format';
import { MAX_GRAMS, WEIGHT_SCALE } from './lexicon-format';

interface Tables {
	bytes: Buffer;
	bucketStarts: Int32Array;
	weights: Int8Array;
}

let tables: Tables | undefined;
const grams = new Int32Array(MAX_GRAMS);

function decode(): Tables {
	// eslint-disable-next-line @typescript-eslint/no-require-imports -- its chunk is read only now
	const generated = require('./lexicon.generated') as typeof import('./lexicon.generated');
	const { LEXICON, SPELLING_MODEL } = generated;
	const bytes = Buffer.from(LEXICON, 'base64');
	const bucketStarts = new Int32Array(BUCKETS + 1);
	bucketStarts[0] = BUCKETS;
	for (let bucket = 0; bucket < BUCKETS; bucket++) {
		bucketStarts[bucket + 1] = bucketStarts[bucket] + 2 * bytes[bucket];
	}
	return { bytes, bucketStarts, weights: new Int8Array(Buffer.from(SPELLING_MODEL, 'base64')) };
}

/** What the word with this hash is known as, in the flags of `lexicon-format.ts`; 0 if unknown. */
export function lookUp(hash: number): number {
	const { bytes, bucketStarts } = (tables ??= decode());
	const key = keyOf(hash);
	const bucket = key >> FINGERPRINT_BITS;
	const fingerprint = key & ((1 << FINGERPRINT_BITS) - 1);
	for (let offset = bucketStarts[bucket]; offset < bucketStarts[bucket + 1]; offset += 2) {
		const slot = bytes[offset] | (bytes[offset + 1] << 8);
		if (slot >> FLAG_BITS === fingerprint) return slot & ((1 << FLAG_BITS) - 1);
	}
	return 0;
}

/** The log odds, from its spelling alone, that a word is a name. */
export function nameOdds(text: string, start: number, end: number): number {
	const { weights } = (tables ??= decode());
	let sum = 0;
	for (let index = collectGrams(text, start, end, grams) - 1; index >= 0; index--) {
		sum += weights[grams[index]];
	}
	return sum / WEIGHT_SCALE;
}
