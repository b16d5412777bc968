import { codesOf } from './characters';

/** Where the recognisers have something to look at. They never read the text in between. */
export interface Landmarks {
	/** Where each run of digits starts. */
	digitRuns: number[];
	/** Letters that may be capitals. */
	capitals: number[];
	/** Each `:`, `=` and `>`. */
	operators: number[];
	atSigns: number[];
	/** Where each long run of letters, digits and `-./:+=_~` starts. */
	longRuns: number[];
	/** Where a word of `PASSWORD_CUES` or `INTRODUCTIONS` may start. */
	cues: number[];
	/** Whether a hyphen follows a space, as in a command's option. */
	hasOption: boolean;
}

export const SHORTEST_KEY = 20;

// Patterns whose first four characters are plain.
export const PASSWORD_CUES = `password|passwort|passphrase|passcode|passwd|passe\\b|PASSWORD|
kennwort|contraseña|senha|wachtwoord|hasło|пароль|identified by|IDENTIFIED BY|Basic `.split(
	/\|\n?/,
);
export const INTRODUCTIONS = "y name is|y name's|e llamo|'appelle|i chiamo|h heiße".split('|');

// The roles of characters.
const KEY = 1;
const DIGIT = 2;
const CAPITAL = 4;
const OPERATOR = 8;
const AT_SIGN = 16;
const HYPHEN = 32;
const CUE = 64;

const ROLES = new Uint8Array(0x10000);
for (const [role, ranges] of [
	[KEY, '-: AZ az ++ == __ ~~'],
	[DIGIT, '09'],
	[CAPITAL, 'AZ \xc0\xde \u0100\u017e \u0218\u0218 \u021a\u021a \u0386\u03ab \u0400\u042f'],
	[OPERATOR, ':: =>'],
	[AT_SIGN, '@@'],
	[HYPHEN, '--'],
] as const) {
	for (const range of ranges.split(' ')) {
		for (let code = range.charCodeAt(0); code <= range.charCodeAt(1); code++) ROLES[code] |= role;
	}
}

// The low bits of the last four characters, which are the same in either letter case.
const GRAM_LENGTH = 4;
const nextGram = (gram: number, code: number): number => ((gram << 4) | (code & 15)) & 0xffff;

const CUE_GRAMS = new Uint8Array(0x10000);
for (const cue of [...PASSWORD_CUES, ...INTRODUCTIONS]) {
	let gram = 0;
	for (let index = 0; index < GRAM_LENGTH; index++) gram = nextGram(gram, cue.charCodeAt(index));
	CUE_GRAMS[gram] = CUE;
}

/** One pass for all of them: a search for each kind would cost several times as much. */
export function findLandmarks(text: string): Landmarks {
	const codes = codesOf(text);
	const { length } = text;
	const found: Landmarks = {
		digitRuns: [],
		capitals: [],
		operators: [],
		atSigns: [],
		longRuns: findLongRuns(codes, length),
		cues: [],
		hasOption: false,
	};
	for (let index = 0, previous = 0, gram = 0; index < length; index++) {
		const code = codes[index];
		const role = ROLES[code];
		gram = nextGram(gram, code);
		const news = (role & ~(KEY | (previous & DIGIT))) | CUE_GRAMS[gram];
		previous = role;
		if (news !== 0) note(found, news, index, codes);
	}
	return found;
}

/** Looks ahead and reads back. Prose has no long runs, so most of its characters are passed over. */
function findLongRuns(codes: Uint16Array, length: number): number[] {
	const starts: number[] = [];
	for (let start = 0; start + SHORTEST_KEY <= length;) {
		let probe = start + SHORTEST_KEY - 1;
		while (probe >= start && ROLES[codes[probe]] & KEY) probe--;
		if (probe < start) {
			starts.push(start);
			probe = start + SHORTEST_KEY;
			while (probe < length && ROLES[codes[probe]] & KEY) probe++;
		}
		start = probe + 1;
	}
	return starts;
}

function note(found: Landmarks, news: number, index: number, codes: Uint16Array): void {
	if (news & CUE && index >= GRAM_LENGTH - 1) found.cues.push(index + 1 - GRAM_LENGTH);
	if (news & CAPITAL) found.capitals.push(index);
	else if (news & DIGIT) found.digitRuns.push(index);
	else if (news & OPERATOR) found.operators.push(index);
	else if (news & AT_SIGN) found.atSigns.push(index);
	else if (news & HYPHEN && index > 0 && codes[index - 1] === 32) found.hasOption = true;
}
