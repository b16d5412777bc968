import type { Work } from '../../common/work';
import type { Range } from '../span';
import { search } from './search';

const SINGLE = String.raw`\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb`;
const FIRST_OF_PAIR = String.raw`\udb40-\udb43`;
/* eslint-disable no-misleading-character-class -- each is matched by itself */
const INVISIBLE = new RegExp(String.raw`(?:[${SINGLE}]|[${FIRST_OF_PAIR}][\udc00-\udfff]){1,4096}`);
/** Much faster to search for. */
export const MAY_BE_INVISIBLE = new RegExp(`[${SINGLE}${FIRST_OF_PAIR}]`);

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const DIRECTION_MARKS = /^[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,4}$/;
const DIRECTION_REACH = 200;

// Scripts that spell with joiners and fillers, or that mark the gaps between words invisibly.
const SHAPING =
	'[\\u0590-\\u1cff\\ua800-\\uabff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10a00}-\\u{11fff}\\u{1e900}-\\u{1e95f}]';
const EMOJI = '[\\p{Extended_Pictographic}\\p{Emoji_Modifier}]';

/** What a run of invisible characters may begin with, given what is around it. */
const NEEDED = [
	`(?<=${EMOJI})\\ufe0f?\\u200d(?=${EMOJI})`,
	// The flag of a region, such as Scotland's.
	'(?<=\\u{1f3f4})[\\u{e0061}-\\u{e007a}]{2}[\\u{e0030}-\\u{e0039}\\u{e0061}-\\u{e007a}]{1,4}\\u{e007f}',
	'(?<=\\p{Emoji})[\\ufe0e\\ufe0f]',
	'(?<=\\p{Ideographic})[\\u{e0100}-\\u{e01ef}]',
	'(?<=[^\\0-\\u036f\\p{DI}])[\\ufe00-\\ufe0f]',
	`(?<=${SHAPING})[\\u034f\\u115f\\u1160\\u180b-\\u180f\\u200b-\\u200d\\u2060]{1,2}`,
	`[\\u115f\\u200c\\u200d](?=${SHAPING})`,
].join('|');
// Built at first use, as Unicode classes are slow to parse.
let needed: RegExp | undefined;

function neededUntil(text: string, start: number, run: string): number {
	const end = start + run.length;
	if (DIRECTION_MARKS.test(run)) {
		const around = text.slice(Math.max(0, start - DIRECTION_REACH), end + DIRECTION_REACH);
		return RIGHT_TO_LEFT.test(around.replaceAll('\u061c', '')) ? end : start;
	}
	needed ??= new RegExp(NEEDED, 'uy');
	needed.lastIndex = start;
	return needed.test(text) ? needed.lastIndex : start;
}

/** Invisible characters that no emoji or script needs. */
export function* findInvisibleCharacters(text: string): Work<Range[]> {
	const ranges: Range[] = [];
	for (let from = 0, match; (match = yield* search(INVISIBLE, text, from)); from = match.end) {
		const last = ranges.at(-1);
		if (last?.end === match.start) last.end = match.end;
		else {
			const start = neededUntil(text, match.start, match.groups[0]);
			if (start < match.end) ranges.push({ start, end: match.end });
		}
	}
	return ranges;
}
