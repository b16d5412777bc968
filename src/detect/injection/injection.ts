import type { Range } from '../span';

export interface Injection extends Range {
	/** From 0 to 1. */
	score: number;
	certainty: 'clear' | 'doubtful';
	/** A fixed phrase for the reason. It never quotes the text. */
	technique: string;
}

export const CLEAR_RULE = { score: 0.98, certainty: 'clear' } as const;
export const DOUBTFUL_RULE = { score: 0.75, certainty: 'doubtful' } as const;

export const stronger = (one?: Injection, other?: Injection): Injection | undefined =>
	!one || (other && other.score > one.score) ? other : one;
