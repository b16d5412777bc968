/** Where a sticky pattern's match at this index ends, or 0. */
export function matchEnd(pattern: RegExp, text: string, index: number): number {
	pattern.lastIndex = index;
	return pattern.test(text) ? pattern.lastIndex : 0;
}
