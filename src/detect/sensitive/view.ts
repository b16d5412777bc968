import type { Span } from '../span';

/** Stands for a vault token. It is part of no value, and no context reaches across it. */
export const TOKEN_MARK = '\x01';

const MAY_DIFFER = /[\\\xa0\xad\u200b-\u2013\u202f\u2060\u2212\ufeff-\uff5e]|tok_|%40/;
const SPELLING =
	/tok_(?:[a-z0-9]{1,32}_){1,6}[a-z2-7]{12}|\\+(?:u[\da-fA-F]{4}|["'/nrt])?|%40|[\xa0\xad\u200b-\u200d\u2010-\u2013\u202f\u2060\u2212\ufeff\uff01-\uff5e]/g;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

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
	if (spelling[0] === 't') return TOKEN_MARK;
	if (spelling[0] === '%') return '@';
	const escaped = spelling.slice(spelling.lastIndexOf('\\') + 1);
	if (escaped.length === 5) {
		return plainCharacter(String.fromCharCode(parseInt(escaped.slice(1), 16)));
	}
	return ESCAPED[escaped] ?? (escaped || '\\');
}

/**
 * Runs `find` on the text as it is meant to be read: JSON escapes resolved, typographic spaces and
 * hyphens made plain, invisible characters dropped and vault tokens blanked out. The spans, which
 * must be sorted and disjoint, are mapped back, so that they hold a whole escape or none of it.
 */
export function findInPlainView(text: string, find: (view: string) => Span[]): Span[] {
	if (!MAY_DIFFER.test(text)) return find(text);
	// From view offset `after[i]` on, the original lies `shifts[i]` characters further.
	const after: number[] = [];
	const shifts: number[] = [];
	const dropped: boolean[] = [];
	let shift = 0;
	const view = text.replace(SPELLING, (spelling: string, index: number) => {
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
	return find(view).map(({ start, end, type }) => ({
		start: original(start, false),
		end: original(end, true),
		type,
	}));
}
