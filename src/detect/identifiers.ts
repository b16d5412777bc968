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
	/[@#._\d](?:(?<=[@#]|tok_)|(?<=\.)[A-Za-z]{2}|(?<=\d)(?:(?:[ .)(/-]{0,2}\d){5}|[-_]?[A-Za-z]|(?<=[A-Za-z][-_]?\d)))/g;
const IS_SEPARATOR = new Uint8Array(128);
for (const character of ' \t\r\n\f\v"\'`<>()[]{}|\\^*,;') IS_SEPARATOR[character.charCodeAt(0)] = 1;

const EMAIL = /(?:^|[^\w.+%-])([\w.+%-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8})/g;
const WEB_ADDRESS =
	/^(?:[^/]{0,40}?[:=])??(?:[a-z][a-z\d+]{1,11}:\/\/(?:[^/@]{0,256}@)?([a-z\d.-]{1,253})|((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})(?![\w@-]))(?::\d{1,5})?([/?][^#]*)?/;
const DIGIT_GROUPS = /\d{1,30}(?:[ .)(/-]{1,2}\d{1,30}){0,8}/y;
const SPACED_IBAN = /[a-z]{2}\d\d(?: [a-z\d]{4}){2,7}(?: [a-z\d]{1,3}\b)?/iy;
const DATE_OR_AMOUNT = /^(?:\d{4}-\d\d-\d\d(?:t.*)?|\d\d?[./-]\d\d?[./-]\d{4}|[$€£]?\d+\.\d\d)$/;

const separates = (code: number): boolean => code > 127 || IS_SEPARATOR[code] === 1;

export function findIdentifiers(text: string): Identifier[] {
	const found: Identifier[] = [];
	CLUE.lastIndex = 0;
	for (let clue; (clue = CLUE.exec(text));) {
		let start = clue.index;
		let end = start + 1;
		while (start > 0 && !separates(text.charCodeAt(start - 1))) start--;
		while (text[start] === '.') start++;
		while (
			end < text.length &&
			(!separates(text.charCodeAt(end)) || text.startsWith('&amp;', end - 4))
		)
			end++;
		if (end - start <= MAX_WORD_LENGTH) {
			const add = (kind: Identifier['kind'], key: string): void =>
				void found.push({ start, end, kind, key });
			readWord(text, start, text.slice(start, trimmedEnd(text, start, end)).toLowerCase(), add);
		}
		CLUE.lastIndex = end;
	}
	return found;
}

function trimmedEnd(text: string, start: number, end: number): number {
	while (end > start && '.:!?'.includes(text[end - 1])) end--;
	return end;
}

function readWord(
	text: string,
	start: number,
	word: string,
	add: (kind: Identifier['kind'], key: string) => void,
): void {
	if (word.includes('tok_')) for (const [token] of word.matchAll(/tok_\w+/g)) add('token', token);
	if (word.startsWith('tok_')) return;

	const hasEmail = word.indexOf('@') > 0;
	if (hasEmail) for (let match; (match = EMAIL.exec(word));) add('email', match[1]);
	const address =
		word.includes('.') && (!hasEmail || word.includes('://')) && WEB_ADDRESS.exec(word);
	if (address) {
		const host = (address[1] ?? address[2]).replace(/^www\./, '');
		add('host', host);
		if (address[3]?.length > 1) add('url', host + address[3].replaceAll('&amp;', '&'));
	}
	if (address || hasEmail) return;

	if (/^[@#][a-z][\w.-]{2,}$/.test(word)) return add('handle', word.slice(1));
	const firstDigit = word.search(/\d/);
	if (firstDigit < 0 || DATE_OR_AMOUNT.test(word)) return;
	const id = word.slice(Math.max(word.lastIndexOf(':'), word.lastIndexOf('=')) + 1);
	if (/[a-z]/.test(id)) {
		if (id.length >= MIN_DIGITS) add('id', id.replace(/[^a-z\d]/g, ''));
		SPACED_IBAN.lastIndex = start + word.length - id.length;
		const groups =
			id.length === 4 ? SPACED_IBAN.exec(text)?.[0].toLowerCase().split(' ') : undefined;
		// The last groups may be words of the sentence, so each possible end counts.
		groups?.forEach((_, index) => index >= 3 && add('id', groups.slice(0, index + 1).join('')));
		return;
	}

	DIGIT_GROUPS.lastIndex = start + firstDigit;
	let digits = '';
	for (const group of DIGIT_GROUPS.exec(text)![0].split(' ')) {
		digits += group.replace(/\D/g, '');
		if (digits.length >= MIN_DIGITS) add('number', digits.slice(-KEPT_DIGITS));
	}
}
