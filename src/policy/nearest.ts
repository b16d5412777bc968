import { distance } from 'fastest-levenshtein';

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The name that a misspelt one most likely stands for, if any is close. */
export function nearest(misspelt: string, names: Iterable<string>): string | undefined {
	const wanted = plain(misspelt);
	let found: string | undefined;
	let limit = Math.min(3, Math.ceil(wanted.length / 3));
	for (const name of names) {
		const candidate = plain(name);
		if (Math.abs(candidate.length - wanted.length) > limit) continue;
		const edits = distance(wanted, candidate);
		if (edits <= limit) [found, limit] = [name, edits - 1];
	}
	return found;
}

/** Ends a message about a wrong name: with the nearest right one, or else with where to look. */
export function suggestion(misspelt: string, names: Iterable<string>, otherwise: string): string {
	const name = nearest(misspelt, names);
	return name ? `the nearest is "${name}"` : otherwise;
}
