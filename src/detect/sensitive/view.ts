import type { Range, Span } from '../span';
import { WHOLE_TOKEN } from '../token';
import { matchEnd } from './characters';

/** Stands for a vault token. It is part of no value, and no context reaches across it. */
export const TOKEN_MARK = '\x01';

const RESPELLED = /[\xa0\xad\u200b-\u200d\u2010-\u2013\u202f\u2060\u2212\ufeff\uff01-\uff5e]/;
const SPELLING = new RegExp(
	String.raw`${WHOLE_TOKEN.source}|\\+(?:u[\da-fA-F]{4}|["'/nrt]|[bf](?![a-z]))?|%40|${RESPELLED.source}`,
	'g',
);
// As macOS stores accents. Trying every letter is slow, so only texts that have one get this pattern.
const ACCENT = /[\u0300-\u036f]/;
const SPELLING_OR_ACCENT = new RegExp(
	String.raw`${SPELLING.source}|[A-Za-z\u0391-\u04ff]${ACCENT.source}{1,3}`,
	'g',
);
const MAY_DIFFER = new RegExp(RESPELLED.source.replace('[', String.raw`[_\\%\u0300-\u036f`));
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

export function wholeTokens(text: string): Range[] {
	return Array.from(text.matchAll(WHOLE_TOKEN), ({ 0: token, index }) => ({
		start: index,
		end: index + token.length,
	}));
}

function plainCharacter(character: string): string {
	if (character >= '\uff01' && character <= '\uff5e') {
		return String.fromCharCode(character.charCodeAt(0) - 0xfee0);
	}
	if (character === '\xa0' || character === '\u202f') return ' ';
	if (/[\u2010-\u2013\u2212]/.test(character)) return '-';
	return /[\xad\u200b-\u200d\u2060\ufeff]/.test(character) ? '' : character;
}

function plainSpelling(spelling: string): string {
	if (spelling.length === 1) return plainCharacter(spelling);
	if (ACCENT.test(spelling[1])) return spelling.normalize();
	if (spelling[0] === 't' || spelling[0] === 'T') return TOKEN_MARK;
	if (spelling[0] === '%') return '@';
	const escaped = spelling.slice(spelling.lastIndexOf('\\') + 1);
	if (escaped.length === 5) {
		return plainCharacter(String.fromCharCode(parseInt(escaped.slice(1), 16)));
	}
	return ESCAPED[escaped] ?? (escaped || '\\');
}

/**
 * Runs `find` on the text as it is meant to be read: JSON escapes resolved, typographic spaces and
 * hyphens made plain, accents joined to their letters, invisible characters dropped and vault tokens
 * blanked out. The spans, which must be sorted and disjoint, are mapped back, so that they hold a
 * whole escape or none of it.
 */
export function findInPlainView<Hint>(
	text: string,
	find: (view: string, hint: Hint) => Span[],
	hint: Hint,
): Span[] {
	if (!MAY_DIFFER.test(text)) return find(text, hint);
	const spellings = ACCENT.test(text) ? SPELLING_OR_ACCENT : SPELLING;
	if (matchEnd(spellings, text, 0) < 0) return find(text, hint);
	// From view offset `after[i]` on, the original lies `shifts[i]` characters further.
	const after: number[] = [];
	const shifts: number[] = [];
	const dropped: boolean[] = [];
	let shift = 0;
	const view = text.replace(spellings, (spelling: string, index: number) => {
		const plain = plainSpelling(spelling);
		shift += spelling.length - plain.length;
		after.push(index + spelling.length - shift);
		shifts.push(shift);
		dropped.push(plain === '');
		return plain;
	});

	let passed = 0;
	const original = (offset: number, isEnd: boolean): number => {
		while (passed < after.length && after[passed] <= offset) {
			if (isEnd && after[passed] === offset && dropped[passed]) break;
			passed++;
		}
		return offset + (passed > 0 ? shifts[passed - 1] : 0);
	};
	return find(view, hint).map((span) => ({
		...span,
		start: original(span.start, false),
		end: original(span.end, true),
	}));
}
