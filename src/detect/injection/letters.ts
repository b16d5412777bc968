// Each UTF-16 unit is one of the kinds below, or else the plain lower-case letter that it reads as.
export const UNSEEN = 0;
export const SPACE = 1;
export const PUNCTUATION = 2;
/** Accents and invisible characters, which a word reads straight through. */
export const SILENT = 3;
export const FIRST_LETTER = 32;

// Flags above the letter's sixteen bits.
export const CAPITAL = 1 << 16;
export const DIGIT = 1 << 17;
/** From a script in which spaces do not mark off words. */
export const UNSPACED = 1 << 18;

const LOOK_ALIKES = 'аеорсухіјѕԁһкмтвαεορικτυνχıɡɑłøđᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀᴛᴜᴠᴡʏ';
const READ_AS = 'aeopcyxijsdhkmtbaeopiktuvxigalodabcdeghijklmnoprtuvwy';
const DIGITS_READ_AS = 'oi2eas6t89';

// Kept as text, since a pattern with Unicode classes is slow to parse and ASCII needs neither.
const SILENT_SOURCE = String.raw`[\p{DI}\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f]`;
const LETTER_SOURCE = String.raw`^[\p{L}\p{M}\p{Nd}]\p{M}*$`;
const patterns: Record<string, RegExp> = {};
const matches = (source: string, text: string): boolean =>
	(patterns[source] ??= new RegExp(source, 'u')).test(text);

/** Filled as characters are met, so that start-up pays for none of it. */
export const letters = new Int32Array(0x10000);

function classify(code: number): number {
	const character = String.fromCharCode(code);
	if (code < 0x80) {
		if (/\d/.test(character)) return DIGITS_READ_AS.charCodeAt(code - 48) | DIGIT;
		if (/[a-z]/i.test(character)) return code | 32 | (code & 32 ? 0 : CAPITAL);
		return code === 32 || code === 13 ? SPACE : PUNCTUATION;
	}
	if (matches(SILENT_SOURCE, character)) return SILENT;
	if (/[\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]/.test(character)) {
		return code | UNSPACED;
	}
	const plain = character.normalize('NFKD');
	if (plain === ' ') return SPACE;
	if (!matches(LETTER_SOURCE, plain)) return PUNCTUATION;
	const lower = plain.toLowerCase()[0];
	if (lower < '\x80') return classify(plain.charCodeAt(0));
	const letter = READ_AS[LOOK_ALIKES.indexOf(lower)] ?? lower;
	return letter.charCodeAt(0) | (lower === plain[0] ? 0 : CAPITAL);
}

/** A letter with no flag. One unsigned comparison is faster than two. */
export const isLowerCase = (letter: number): boolean =>
	(letter - FIRST_LETTER) >>> 0 < CAPITAL - FIRST_LETTER;

export function letterOf(code: number): number {
	return letters[code] || (letters[code] = classify(code));
}

/** Like `letterOf`, and a space outside the text. */
export function letterAt(text: string, index: number): number {
	return index >= 0 && index < text.length ? letterOf(text.charCodeAt(index)) : SPACE;
}

export const EMPTY_HASH = 0x2545f491;

export function extendHash(hash: number, letter: number): number {
	return Math.imul(hash ^ (letter & 0xffff), 0x9e3779b1) ^ (hash >>> 15);
}

/** The hash that the reader gives this word. */
export function hashOf(word: string): number {
	let hash = EMPTY_HASH;
	for (const letter of word) hash = extendHash(hash, letterOf(letter.charCodeAt(0)));
	return hash;
}
