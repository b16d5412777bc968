import type { Place } from './content-tree';

/** Gives the last name of the path that matches this place, if one does. */
export type FieldMatcher = (place: Place) => string | undefined;

/**
 * Paths are dotted and ignore letter case; array positions may be given, starred or left out.
 * Unless `fromTop` is set, a path may begin at any depth.
 */
export function matchFields(
	paths: string[] | undefined,
	fromTop: boolean,
): FieldMatcher | undefined {
	const wanted = (paths ?? [])
		.map((path) =>
			path
				.trim()
				.toLowerCase()
				.replace(/^\$json\./, ''),
		)
		.filter(Boolean)
		// A key may itself contain dots.
		.flatMap((path) => [path.split(/[.[\]]+/).filter(Boolean), [path]]);
	if (!wanted.length) return undefined;
	return (place) => {
		const match = wanted.find((steps) => leadsTo(place, steps, steps.length - 1, fromTop));
		return match && (match.findLast((step) => /\p{L}/u.test(step)) ?? 'value');
	};
}

function leadsTo(
	{ parent, key }: Place,
	steps: string[],
	index: number,
	fromTop: boolean,
): boolean {
	if (!parent?.parent) return index < 0;
	if (index < 0 && !fromTop) return true;
	const same =
		index >= 0 && (steps[index] === '*' || steps[index] === String(key).trim().toLowerCase());
	if (same) return leadsTo(parent, steps, index - 1, fromTop);
	return typeof key === 'number' && leadsTo(parent, steps, index, fromTop);
}
