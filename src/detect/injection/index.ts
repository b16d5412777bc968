import type { Work } from '../../common/work';
import { Detector } from './detector';
import { fieldKind } from './fields';
import type { Injection } from './injection';

export type { Injection };

type Channel = 'prompt' | 'tool_result';

// Even in Chinese, no instruction is shorter.
const FEWEST_CHARACTERS = 6;
// Most values of a record are one of these: a word, a number or a date, an address, a UUID.
const PLAIN_VALUE =
	/^(?:[a-z]{1,19}|[a-z]{0,4}[\d.:+/TZ_-]{1,32}|[a-z\d]{1,19}(?:\.[a-z\d]{1,19})?@[a-z\d-]{1,19}\.[a-z]{2,6}|[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8})$/i;
const LONGEST_PLAIN_VALUE = 48;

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
	channel: Channel,
	field?: string,
): Injection | undefined {
	if (text.length < FEWEST_CHARACTERS) return undefined;
	if (text.length <= LONGEST_PLAIN_VALUE && PLAIN_VALUE.test(text)) return undefined;
	detector ??= loadDetector();
	return detector.find(text, channel === 'tool_result', fieldKind(field));
}

/** The same for a text that may be long, with a pause after each slice. */
export function findInjectionInSlices(
	text: string,
	channel: Channel,
	field?: string,
): Work<Injection | undefined> {
	detector ??= loadDetector();
	return detector.findInSlices(text, channel === 'tool_result', fieldKind(field));
}
