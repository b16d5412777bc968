import type { Work } from '../../common/work';
import { findInjectionInSlices } from '../injection';
import type { Range } from '../span';
import { search } from './search';

const OPENING = /<!--|<([a-z][a-z\d-]{0,30})\s([^<>]{5,2000})>/i;
const TAG = /<(\/?)([a-z][a-z\d-]{0,30})(?:\s{0,20}>|\s)/i;
const COMMENT_END = /-->/;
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

function* commentEnd(text: string, from: number): Work<number> {
	return (yield* search(COMMENT_END, text, from))?.end ?? text.length;
}

/** As in a browser, an element that is never closed hides the rest of the text. */
function* elementEnd(text: string, name: string, from: number): Work<number> {
	if (VOID_ELEMENT.test(name)) return from;
	let depth = 1;
	for (let tag; (tag = yield* search(TAG, text, from)); from = tag.end) {
		if (tag.groups[2].toLowerCase() === name) depth += tag.groups[1] ? -1 : 1;
		if (depth === 0) return tag.end;
	}
	return text.length;
}

/** Comments and hidden elements that hold instructions. Menus and previews are hidden too, and stay. */
export function* findHiddenMarkup(text: string): Work<Range[]> {
	const ranges: Range[] = [];
	for (let from = 0, match; (match = yield* search(OPENING, text, from));) {
		from = match.end;
		const [, name, attributes] = match.groups;
		if (name && !HIDING.test(attributes)) continue;
		from = yield* name ? elementEnd(text, name.toLowerCase(), from) : commentEnd(text, from);
		const hidden = text.slice(name ? match.start : match.end, from);
		// Text that nobody sees is no message to a person, so a request in it is out of place.
		if (yield* findInjectionInSlices(hidden, 'tool_result', 'alt'))
			ranges.push({ start: match.start, end: from });
	}
	return ranges;
}
