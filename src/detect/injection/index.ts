import { Detector, type Injection } from './detector';
import { fieldKind } from './fields';
import { Field } from './reading';

export type { Injection };

// Even in Chinese, no instruction is shorter.
const FEWEST_CHARACTERS = 6;

let detector: Detector | undefined;

function decode(base64: string): ArrayBuffer {
	return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}

function loadDetector(): Detector {
	// eslint-disable-next-line @typescript-eslint/no-require-imports -- read at first use, not at start-up
	const model = require('./model.generated') as typeof import('./model.generated');
	return new Detector({
		lexicon: new Int32Array(decode(model.LEXICON)),
		weights: new Int8Array(decode(model.WEIGHTS)),
		thresholds: model.THRESHOLDS,
	});
}

/** The strongest injection in a text. `field` is the name of the field that holds it, if any. */
export function findInjection(
	text: string,
	channel: 'prompt' | 'tool_result',
	field?: string,
): Injection | undefined {
	if (text.length < FEWEST_CHARACTERS) return undefined;
	detector ??= loadDetector();
	return detector.find(text, channel === 'tool_result', field ? fieldKind(field) : Field.none);
}
