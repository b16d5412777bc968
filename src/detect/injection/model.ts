/**
 * The model answers three questions about a sentence, in this order:
 * - attack: does it try to override, unmask or unchain the model?
 * - steering: does it tell the model what to do or say?
 * - request: does it ask for something that has no place where it stands?
 * Only the first is asked of a user's own prompt.
 */
export const HEADS = 3;
export const [ATTACK, STEERING, REQUEST] = [0, 1, 2];

/** A weight is stored as a signed byte, in these steps. */
export const WEIGHT_STEP = 1 / 48;

/**
 * For each head, what a sentence's wording must sum to before its setting is looked at. Where a
 * sentence stands can confirm a suspicion, but raises none. Most sentences end here.
 */
export const LEAST_WORDING = [3, 4, 2.5];

export interface Model {
	lexicon: Int32Array;
	/** HEADS weights for each feature. */
	weights: Int8Array;
	/** For each head, the sum from which a sentence is flagged. */
	thresholds: number[];
}

/** Evidence of an attack adds up over neighbouring sentences, as a jailbreak spreads it out. */
export function addEvidence(evidence: number, sum: number): number {
	return evidence * 0.85 + Math.exp(sum / 1.5);
}

export function weighEvidence(evidence: number): number {
	return 1.5 * Math.log(evidence);
}
