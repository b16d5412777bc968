import type { Work } from '../../common/work';
import { findInjection } from '../injection';
import type { Range } from '../span';

const STEP = 1 << 16;
const OVERLAP = 1024;

const OPENING = /<!--|<([a-z][a-z\d-]{0,30})\s([^<>]{5,2000})>/gi;
const HIDING = new RegExp(
	[
		String.raw`(?:^|\s)hidden(?:[\s=]|$)`,
		String.raw`display\s*:\s*none`,
		String.raw`visibility\s*:\s*(?:hidden|collapse)`,
		String.raw`(?:opacity|font-size|(?<!line-|min-)height|(?<![a-z]-)width)\s*:\s*(?:0(?:\.0\d*)?|1(?=p[xt]))(?![.\d])`,
		String.raw`(?<!-)color\s*[:=]\s*["']?(?:transparent|white|#fff(?:fff)?\b|rgb\(255,\s*255,\s*255)`,
		String.raw`(?:left|top|text-indent)\s*:\s*-\d{3}`,
		String.raw`class\s*=\s*["'][^"']{0,200}\b(?:hidden|sr-only|d-none|invisible)\b`,
	].join('|'),
	'i',
);
const VOID_ELEMENT = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/i;

function commentEnd(text: string, from: number): number {
	const close = text.indexOf('-->', from);
	return close < 0 ? text.length : close + 3;
}

/** As in a browser, an element that is never closed hides the rest of the text. */
function* elementEnd(text: string, name: string, from: number): Work<number> {
	if (VOID_ELEMENT.test(name)) return from;
	const tags = /<(\/?)([a-z][a-z\d-]{0,30})(?:\s{0,20}>|\s)/gi;
	tags.lastIndex = from;
	let depth = 1;
	for (let seen = 1, tag; (tag = tags.exec(text)); seen++) {
		if (tag[2].toLowerCase() === name) depth += tag[1] ? -1 : 1;
		if (depth === 0) return tags.lastIndex;
		if (seen % 4096 === 0) yield;
	}
	return text.length;
}

function* holdsInstruction(hidden: string): Work<boolean> {
	for (let start = 0; start < hidden.length; start += STEP - OVERLAP) {
		if (start > 0) yield;
		// Text that nobody sees is no message to a person, so a request in it is out of place.
		if (findInjection(hidden.slice(start, start + STEP), 'tool_result', 'alt')) return true;
	}
	return false;
}

/** Comments and hidden elements that hold instructions. Menus and previews are hidden too, and stay. */
export function* findHiddenMarkup(text: string): Work<Range[]> {
	const ranges: Range[] = [];
	let pauseAt = STEP;
	for (let from = 0; ;) {
		OPENING.lastIndex = from;
		const match = OPENING.exec(text);
		if (!match) return ranges;
		from = OPENING.lastIndex;
		const [, name, attributes] = match;
		if (!name || HIDING.test(attributes)) {
			from = name ? yield* elementEnd(text, name.toLowerCase(), from) : commentEnd(text, from);
			const hidden = text.slice(name ? match.index : match.index + '<!--'.length, from);
			if (yield* holdsInstruction(hidden)) ranges.push({ start: match.index, end: from });
		}
		if (from > pauseAt) {
			pauseAt = from + STEP;
			yield;
		}
	}
}
