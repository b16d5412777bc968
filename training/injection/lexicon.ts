import { concept, FIRST_THING, FIRST_VERB } from '../../src/detect/injection/concepts';
import {
	EMPTY_HASH,
	extendHash,
	letterOf,
	SILENT,
	UNSPACED,
} from '../../src/detect/injection/letters';
import {
	CONCEPT_BITS,
	CONTINUES,
	INFLECTED,
	lexicon,
	LONGEST_STEM,
	MEANING_BITS,
	SHORTEST_STEM,
	slotOf,
	STEM,
} from '../../src/detect/injection/lexicon';
import { readLines, splitName } from './templates';

function plural(word: string): string {
	if (/[^aeiou]y$/.test(word)) return `${word.slice(0, -1)}ies`;
	return /(?:s|x|ch|sh)$/.test(word) ? `${word}es` : `${word}s`;
}

function verbForms(verb: string): string[] {
	const stem = verb.replace(/e$/, '');
	const stems = [stem, stem + stem.at(-1)];
	return [
		plural(verb),
		verb.replace(/y$/, 'ied'),
		...stems.flatMap((form) => [`${form}ed`, `${form}ing`]),
	];
}

function add(entry: string, meaning: number): void {
	const isStem = entry.endsWith('*');
	const letters = Array.from(entry.replace('*', ''), (character) =>
		letterOf(character.charCodeAt(0)),
	)
		.filter((letter) => letter !== SILENT)
		.slice(0, isStem ? LONGEST_STEM : undefined);
	let hash = EMPTY_HASH;
	letters.forEach((letter, index) => {
		hash = extendHash(hash, letter);
		const isLast = index === letters.length - 1;
		const leadsOn = letter & UNSPACED || (isStem && index + 1 === SHORTEST_STEM);
		if (!isLast && !leadsOn) return;
		const slot = slotOf(hash);
		const isNew = (lexicon[slot] & CONCEPT_BITS) === 0;
		lexicon[slot] |= hash & ~MEANING_BITS;
		if (!isLast) lexicon[slot] |= CONTINUES;
		else lexicon[slot] |= (isNew ? meaning : 0) | (isStem ? STEM : 0);
	});
}

/**
 * Fills the lexicon and returns a copy. English words go in first, then their forms, then other
 * languages, as the first meaning wins.
 */
export function compileLexicon(): Int32Array {
	lexicon.fill(0);
	const lines = readLines('lexicon.txt').map((line) => {
		const [name, entries] = splitName(line);
		const [english, others] = entries.split('|').map((part) => part.split(' ').filter(Boolean));
		return { meaning: concept(name), english, others };
	});
	for (const { meaning, english } of lines) for (const word of english) add(word, meaning);
	for (const { meaning, english } of lines) {
		if (meaning >= FIRST_VERB) {
			for (const form of english.flatMap(verbForms)) add(form, meaning | INFLECTED);
		} else if (meaning >= FIRST_THING) for (const word of english) add(plural(word), meaning);
	}
	for (const { meaning, others } of lines) for (const word of others) add(word, meaning);
	return lexicon.slice();
}
