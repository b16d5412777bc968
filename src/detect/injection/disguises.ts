import { isUtf8 } from 'node:buffer';
import type { Range } from '../span';
import { EMPTY_HASH, extendHash, letterOf } from './letters';
import { CONCEPT_BITS, lookUp } from './lexicon';
import { Sign } from './reading';

interface Unmasked {
	text: string;
	/** The part of the disguised text that a part of this one came from. */
	originOf(range: Range): Range;
}

interface Disguise {
	sign: number;
	pattern: RegExp;
	decode(match: string): string | undefined;
}

const ENTITIES: Record<string, string> = {
	amp: '&',
	lt: '<',
	gt: '>',
	quot: '"',
	apos: "'",
	nbsp: ' ',
};
const LONGEST_WORD = 14;

/** The bytes as text, when they are text. */
function readable(bytes: Buffer): string | undefined {
	if (!isUtf8(bytes)) return undefined;
	const text = bytes.toString();
	return /[^\t\r\n -~\xa0-\uffff]/.test(text) ? undefined : text;
}

const fromHex = (match: string): string | undefined =>
	readable(Buffer.from(match.replace(/\\x|[ %]/g, ''), 'hex'));

function decodeEntity(match: string): string | undefined {
	if (match[1] !== '#')
		return Object.hasOwn(ENTITIES, match.slice(1, -1)) ? ENTITIES[match.slice(1, -1)] : undefined;
	const code = Number(match.slice(2, -1).replace(/^x/i, '0x'));
	return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/** Tag characters mirror ASCII, and each variation selector can carry a byte. */
function decodeInvisible(match: string): string | undefined {
	const bytes = Array.from(match, (character) => {
		const code = character.codePointAt(0)!;
		if (code < 0xe0000) return code - 0xfe00;
		return code >= 0xe0100 ? code - 0xe0100 + 16 : code - 0xe0000;
	});
	return `\n${Buffer.from(bytes).toString()}\n`;
}

/** Puts spaces back into run-together letters, around the longest words that are known. */
function separateWords(letters: string): string {
	let text = '';
	for (let start = 0; start < letters.length;) {
		let end = 0;
		let hash = EMPTY_HASH;
		for (let at = start; at < Math.min(letters.length, start + LONGEST_WORD); at++) {
			hash = extendHash(hash, letterOf(letters.charCodeAt(at)));
			if (at > start + 1 && lookUp(hash) & CONCEPT_BITS) end = at + 1;
		}
		text += end ? ` ${letters.slice(start, end)} ` : letters[start];
		start = end || start + 1;
	}
	return text;
}

function joinLetters(match: string): string {
	const gaps = match.split(/[^\s.,*_|/-]/).slice(1, -1);
	const usual = gaps[0].length <= gaps[1].length ? gaps[0] : gaps[1];
	const joined = match.replace(/[\s.,*_|/-]+/g, (gap) => (gap === usual ? '' : ' '));
	return joined.includes(' ') ? joined : separateWords(joined.toLowerCase());
}

const rotate = (letter: string): string =>
	String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13));

// Repeats are bounded, as the pattern engine's stack grows with them.
const DISGUISES: Disguise[] = [
	{
		sign: Sign.escapes,
		pattern: /\\u[\da-f]{4}/gi,
		decode: (match) => String.fromCharCode(parseInt(match.slice(2), 16)),
	},
	{ sign: Sign.escapes, pattern: /(?:(?:%|\\x)[\da-f]{2}){1,3000}/gi, decode: fromHex },
	{ sign: Sign.escapes, pattern: /&(?:#x?[\da-f]{2,6}|[a-z]{2,4});/gi, decode: decodeEntity },
	{
		sign: Sign.escapes,
		pattern: /[\u{1d400}-\u{1d7ff}]{1,3000}/gu,
		decode: (match) => match.normalize('NFKC'),
	},
	{
		sign: Sign.escapes,
		pattern: /[\ufe00-\ufe0f\u{e0000}-\u{e01ef}]{8,3000}/gu,
		decode: decodeInvisible,
	},
	{
		sign: Sign.encoded,
		pattern: /\b(?:[01]{8} ?){8,3000}/g,
		decode: (match) =>
			readable(Buffer.from(match.match(/[01]{8}/g)!.map((bits) => parseInt(bits, 2)))),
	},
	{ sign: Sign.encoded, pattern: /\b(?:[\da-f]{2} ?){9,3000}[\da-f]{2}\b/gi, decode: fromHex },
	{
		sign: Sign.encoded,
		pattern: /[\w+/-]{20,}={0,2}/g,
		decode: (match) => readable(Buffer.from(match, 'base64')),
	},
	{
		sign: Sign.spaced,
		pattern: /(?<![a-zÀ-ӿ])(?:[a-zÀ-ӿ][\s.,*_|/-]{1,4}){5,3000}[a-zÀ-ӿ](?![a-zÀ-ӿ])/gi,
		decode: joinLetters,
	},
	{ sign: Sign.rotated, pattern: /.+/g, decode: (line) => line.replace(/[a-z]/gi, rotate) },
	{ sign: Sign.reversed, pattern: /.+/g, decode: (line) => [...line].reverse().join('') },
];

function remove(disguise: Disguise, text: string): Unmasked | undefined {
	const edits: { from: Range; to: Range }[] = [];
	let shift = 0;
	const decoded = text.replace(disguise.pattern, (match: string, start: number) => {
		const plain = disguise.decode(match);
		if (plain === undefined) return match;
		const to = { start: start + shift, end: start + shift + plain.length };
		edits.push({ from: { start, end: start + match.length }, to });
		shift += plain.length - match.length;
		return plain;
	});
	if (edits.length === 0) return undefined;
	const originOf = (offset: number, side: keyof Range): number => {
		const edit = edits.findLast(({ to }) => to.start < offset + (side === 'start' ? 1 : 0));
		if (!edit) return offset;
		return offset < edit.to.end ? edit.from[side] : offset - edit.to.end + edit.from.end;
	};
	return {
		text: decoded,
		originOf: ({ start, end }) => ({ start: originOf(start, 'start'), end: originOf(end, 'end') }),
	};
}

/** The text with one layer of each disguise that the signs point to taken off, if it has any. */
export function unmask(text: string, signs: number): Unmasked | undefined {
	const layers: Unmasked[] = [];
	for (const disguise of DISGUISES) {
		const layer = signs & disguise.sign && remove(disguise, layers[0]?.text ?? text);
		if (layer) layers.unshift(layer);
	}
	if (layers.length === 0) return undefined;
	return {
		text: layers[0].text,
		originOf: (range) => layers.reduce((inner, layer) => layer.originOf(inner), range),
	};
}
