import type { Range } from './span';

export const TOKEN_ID_LENGTH = 12;
const MAX_LABEL_WORDS = 4;
const MAX_WORD_LENGTH = TOKEN_ID_LENGTH - 1;

// Models change a token's letter case and escape its underscores for Markdown.
const SEPARATOR = String.raw`\\{0,2}_`;
// Text such as "tok_a_" before a token must not swallow the token's own start.
const CHARACTER = `(?:(?!tok${SEPARATOR})[a-z0-9])`;
const WORD = `${CHARACTER}{1,${MAX_WORD_LENGTH}}${SEPARATOR}`;
const TOKEN = new RegExp(
	`tok${SEPARATOR}(?:${WORD}){1,${MAX_LABEL_WORDS}}${CHARACTER}{10,${TOKEN_ID_LENGTH}}`,
	'gi',
);
/** Stricter than `findTokens`: a value must not pass unscanned because `tok_x_` stands before it. */
export const WHOLE_TOKEN =
	/(?:tok|TOK|Tok)\\{0,2}_(?:[A-Za-z\d]{1,11}\\{0,2}_){1,4}[A-Za-z2-7]{12}/g;
const LONGEST_TOKEN = 6 + MAX_LABEL_WORDS * (MAX_WORD_LENGTH + 3) + TOKEN_ID_LENGTH;
const UNFINISHED_TOKEN = new RegExp(
	String.raw`t(?:o(?:k(?:\\{1,2}|${SEPARATOR}(?:${WORD}){0,${MAX_LABEL_WORDS}}[a-z0-9]{0,${MAX_WORD_LENGTH}}\\{0,2})?)?)?$`,
	'i',
);

export interface TokenMatch extends Range {
	/** The token as it was made, however the text spells it. */
	token: string;
	label: string;
}

/** An entity type as it stands in a token. Its words are shorter than an id, so they cannot be taken for one. */
export function tokenLabel(type: string): string {
	const words = (type.toLowerCase().match(/[a-z0-9]+/g) ?? [])
		.map((word) => word.slice(0, MAX_WORD_LENGTH).replace(/tok$/, 'tk'))
		.slice(0, MAX_LABEL_WORDS);
	return words.join('_') || 'value';
}

/** Everything shaped like a token, including one whose id is damaged: that must be reported. */
export function findTokens(text: string): TokenMatch[] {
	if (!text.includes('_')) return [];
	const found: TokenMatch[] = [];
	TOKEN.lastIndex = 0;
	for (let match; (match = TOKEN.exec(text));) {
		const [written] = match;
		const token = (written.includes('\\') ? written.replaceAll('\\', '') : written).toLowerCase();
		const label = token.slice('tok_'.length, token.lastIndexOf('_'));
		found.push({ start: match.index, end: TOKEN.lastIndex, token, label });
	}
	return found;
}

/** Puts back each value that `valueOf` knows. Other tokens stay as they are. */
export function restoreTokens(
	text: string,
	valueOf: (token: string) => string | number | undefined,
	tokens = findTokens(text),
): string {
	let restored = '';
	let copied = 0;
	for (const { start, end, token } of tokens) {
		const value = valueOf(token);
		if (value === undefined) continue;
		// A number in JSON text was given quotes along with its token, so that the text still parsed.
		const quoted =
			typeof value === 'number' &&
			text[start - 1] === '"' &&
			text[end] === '"' &&
			looksLikeJson(text);
		restored += text.slice(copied, quoted ? start - 1 : start) + String(value);
		copied = quoted ? end + 1 : end;
	}
	return restored + text.slice(copied);
}

/** As `restoreTokens`, but a string that is just a number's token becomes that number again. */
export function restoreValue(
	text: string,
	valueOf: (token: string) => string | number | undefined,
	tokens = findTokens(text),
): string | number {
	const isWhole = tokens[0]?.start === 0 && tokens[0].end === text.length;
	return (isWhole ? valueOf(tokens[0].token) : undefined) ?? restoreTokens(text, valueOf, tokens);
}

/** The text with each token's id left out, which is the same in every scope. */
export function withoutTokenIds(text: string): string {
	return text.replace(TOKEN, (token) => token.slice(0, token.lastIndexOf('_')));
}

export function looksLikeJson(text: string): boolean {
	return /^\s{0,256}[[{]/.test(text);
}

/** Where a stream must hold back, because the rest may become a token; the length if nowhere. */
export function unfinishedTokenStart(text: string): number {
	const tailStart = Math.max(0, text.length - LONGEST_TOKEN);
	const whole = findTokens(text.slice(tailStart)).findLast(
		({ token, label }) => token.length === `tok_${label}_`.length + TOKEN_ID_LENGTH,
	);
	const from = tailStart + (whole?.end ?? 0);
	const offset = text.slice(from).search(UNFINISHED_TOKEN);
	return offset < 0 ? text.length : from + offset;
}
