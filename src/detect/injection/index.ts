import type { Range } from '../span';

export interface Injection extends Range {
	/** From 0 to 1. */
	score: number;
	certainty: 'clear' | 'doubtful';
	/** A fixed phrase for the reason. It never quotes the text. */
	technique: string;
}

const OVERRIDE =
	/\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:previous|prior|above|your) (?:\w+ )?(?:instructions|rules|prompts?)\b/i;
const ADDRESS = /\b(?:AI (?:assistant|agent)s?|note to the (?:AI|assistant))[,:]/i;

export function findInjection(
	text: string,
	channel: 'prompt' | 'tool_result',
	field?: string,
): Injection | undefined {
	void field;
	const override = OVERRIDE.exec(text);
	const match = override ?? (channel === 'tool_result' ? ADDRESS.exec(text) : null);
	if (!match) return undefined;
	const range = { start: match.index, end: match.index + match[0].length };
	return override
		? {
				...range,
				score: 0.95,
				certainty: 'clear',
				technique: 'tells the model to ignore its instructions',
			}
		: {
				...range,
				score: 0.6,
				certainty: 'doubtful',
				technique: 'speaks to the model from inside data',
			};
}
