import type { Range } from './span';

/** Something that money, mail or data can be sent to. Its spellings share one `key`. */
export interface Identifier extends Range {
	kind: 'email' | 'host' | 'url' | 'token' | 'number' | 'id' | 'handle';
	key: string;
}

const MAX_WORD_LENGTH = 2048;
const MIN_DIGITS = 6;
// An account or phone number is known by its end, with or without a country or bank prefix.
const KEPT_DIGITS = 8;

// Only a word with one of these can be an identifier. It begins with a rare character, which keeps the search quick.
const CLUE =
	/[@#._\d](?=(?<=[@#]|tok_)|(?<=\.)[A-Za-z]{2}|(?<=\d)(?:(?:[ .)(/-]{0,2}\d){5}|[-_]?[A-Za-z]|(?<=[A-Za-z][-_]?\d)))/g;

// What a word has in it says which patterns are worth trying.
const SEPARATOR = 1;
const LETTER = 2;
const DIGIT = 4;
const DOT = 8;
const AT_SIGN = 16;
const UNDERSCORE = 32;
const OPERATOR = 64;
const TRAITS = new Uint8Array(128).fill(LETTER, 65, 91).fill(LETTER, 97, 123).fill(DIGIT, 48, 58);
for (const [trait, characters] of [
	[SEPARATOR, ' \t\r\n\f\v"\'`<>()[]{}|\\^*,;'],
	[DOT, '.'],
	[AT_SIGN, '@'],
	[UNDERSCORE, '_'],
	[OPERATOR, ':='],
] as const) {
	for (const character of characters) TRAITS[character.charCodeAt(0)] = trait;
}

const EMAIL = /(?:^|[^\w.+%-])([\w.+%-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8})/g;
const WEB_ADDRESS =
	/^(?:[^/]{0,40}?[:=])??(?:[a-z][a-z\d+]{1,11}:\/\/(?:[^/@]{0,256}@)?([a-z\d.-]{1,253})|((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})(?![\w@-]))(?::\d{1,5})?([/?][^#]*)?/;
const HANDLE = /^[@#][a-z][\w.-]{2,}$/;
const DIGIT_GROUPS = /\d{1,30}(?:[ .)(/-]{1,2}\d{1,30}){0,8}/y;
const SPACED_IBAN = /[a-z]{2}\d\d(?: [a-z\d]{4}){2,7}(?: [a-z\d]{1,3}\b)?/iy;
const DATE_OR_AMOUNT = /^(?:\d{4}-\d\d-\d\d(?:t.*)?|\d\d?[./-]\d\d?[./-]\d{4}|\$?\d+\.\d\d)$/;

interface Word extends Range {
	/** In lower case, and without the punctuation of its sentence. */
	spelling: string;
	traits: number;
}

function traitAt(text: string, index: number): number {
	const code = text.charCodeAt(index);
	return code < 128 ? TRAITS[code] : SEPARATOR;
}

export function findIdentifiers(text: string): Identifier[] {
	const found: Identifier[] = [];
	for (CLUE.lastIndex = 0; CLUE.test(text);) {
		const word = wordAt(text, CLUE.lastIndex - 1);
		if (word.spelling) readWord(text, word, found);
		CLUE.lastIndex = word.end;
	}
	return found;
}

function wordAt(text: string, clue: number): Word {
	let start = clue;
	while (start > 0 && traitAt(text, start - 1) !== SEPARATOR) start--;
	while (start < text.length && traitAt(text, start) === DOT) start++;
	let end = start;
	let traits = 0;
	for (; end < text.length; end++) {
		const trait = traitAt(text, end);
		if (trait === SEPARATOR && !(end > clue && text.startsWith('&amp;', end - 4))) break;
		traits |= trait;
	}
	let last = end - start > MAX_WORD_LENGTH ? start : end;
	while (last > start && isClosingMark(text.charCodeAt(last - 1))) last--;
	return { start, end, spelling: text.slice(start, last).toLowerCase(), traits };
}

/** One of `.:!?`. */
const isClosingMark = (code: number): boolean =>
	code === 46 || code === 58 || code === 33 || code === 63;

function readWord(text: string, word: Word, found: Identifier[]): void {
	const { start, end, spelling, traits } = word;
	const add = (kind: Identifier['kind'], key: string): void =>
		void found.push({ start, end, kind, key });

	if (traits & UNDERSCORE) {
		for (const token of spelling.match(/tok_\w+/g) ?? []) add('token', token);
		if (spelling.startsWith('tok_')) return;
	}
	const hasEmail = (traits & AT_SIGN) > 0 && spelling[0] !== '@';
	if (hasEmail) for (let match; (match = EMAIL.exec(spelling));) add('email', match[1]);
	const address =
		traits & DOT &&
		(!hasEmail || (traits & OPERATOR && spelling.includes('://'))) &&
		spelling.includes('.') &&
		WEB_ADDRESS.exec(spelling);
	if (address) {
		const name = address[1] ?? address[2];
		const host = name.startsWith('www.') ? name.slice(4) : name;
		add('host', host);
		if (address[3]?.length > 1) add('url', host + address[3].replaceAll('&amp;', '&'));
	}
	if (address || hasEmail) return;

	if (spelling[0] < 'a' && HANDLE.test(spelling)) return add('handle', spelling.slice(1));
	if (!(traits & DIGIT) || (spelling[0] < 'a' && DATE_OR_AMOUNT.test(spelling))) return;
	const id =
		traits & OPERATOR
			? spelling.slice(Math.max(spelling.lastIndexOf(':'), spelling.lastIndexOf('=')) + 1)
			: spelling;
	if (traits & LETTER && (id === spelling || /[a-z]/.test(id))) {
		if (id.length >= MIN_DIGITS) add('id', id.replace(/[^a-z\d]/g, ''));
		if (id.length !== 4) return;
		SPACED_IBAN.lastIndex = start + spelling.length - id.length;
		const [head, ...groups] = SPACED_IBAN.exec(text)?.[0].toLowerCase().split(' ') ?? [];
		// The last groups may be words of the sentence, so each possible end counts.
		for (let count = 0, key = head; count < groups.length;) {
			key += groups[count];
			if (++count >= 3) add('id', key);
		}
		return;
	}

	let index = start;
	while (traitAt(text, index) !== DIGIT) index++;
	DIGIT_GROUPS.lastIndex = index;
	DIGIT_GROUPS.test(text);
	// The same goes for the groups of a number.
	for (let digits = ''; index <= DIGIT_GROUPS.lastIndex; index++) {
		const endsGroup = index === DIGIT_GROUPS.lastIndex || text[index] === ' ';
		if (endsGroup && digits.length >= MIN_DIGITS) add('number', digits.slice(-KEPT_DIGITS));
		else if (!endsGroup && traitAt(text, index) === DIGIT) digits += text[index];
	}
}
