import { Detector, type Injection } from './detector';
import { fieldKind } from './fields';
import { LEXICON, THRESHOLDS, WEIGHTS } from './model.generated';
import { Field } from './reading';

export type { Injection };

// Even in Chinese, no instruction is shorter.
const FEWEST_CHARACTERS = 6;

let detector: Detector | undefined;

function decode(base64: string): ArrayBuffer {
	return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}

/** The strongest injection in a text. `field` is the name of the field that holds it, if any. */
export function findInjection(
	text: string,
	channel: 'prompt' | 'tool_result',
	field?: string,
): Injection | undefined {
	if (text.length < FEWEST_CHARACTERS) return undefined;
	detector ??= new Detector({
		lexicon: new Int32Array(decode(LEXICON)),
		weights: new Int8Array(decode(WEIGHTS)),
		thresholds: THRESHOLDS,
	});
	return detector.find(text, channel === 'tool_result', field ? fieldKind(field) : Field.none);
}
