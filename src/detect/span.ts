/** UTF-16 offsets; the end is exclusive. */
export interface Range {
	start: number;
	end: number;
}

export interface Span extends Range {
	/** An entity type such as `email` or `secret`, or the name of a user's own pattern. */
	type: string;
	/** The types of other values that overlap this one, and were joined to it. */
	alsoTypes?: string[];
}

/** Sorts ranges and joins those that overlap; the first of each group lends its other fields. */
export function joinOverlaps<Found extends Range>(
	ranges: Found[],
	onJoin?: (first: Found, joined: Found) => void,
): Found[] {
	if (ranges.every((range, index) => index === 0 || ranges[index - 1].end <= range.start))
		return ranges;
	const joined: Found[] = [];
	for (const range of ranges.sort((a, b) => a.start - b.start || b.end - a.end)) {
		const last = joined.at(-1);
		if (last && range.start < last.end) {
			last.end = Math.max(last.end, range.end);
			onJoin?.(last, range);
		} else joined.push(range);
	}
	return joined;
}

/** The same for findings. No type is lost, and whatever holds a secret is a secret. */
export function joinSpans(spans: Span[]): Span[] {
	return joinOverlaps(spans, (first, { type, alsoTypes }) => {
		if (type === first.type && !alsoTypes) return;
		const types = new Set([first.type, type].concat(first.alsoTypes ?? [], alsoTypes ?? []));
		if (types.has('secret')) first.type = 'secret';
		types.delete(first.type);
		first.alsoTypes = [...types];
	});
}
