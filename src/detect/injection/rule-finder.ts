import { conceptTable } from './concepts';
import { CONCEPT_BITS } from './lexicon';
import { PhraseFinder } from './phrases';
import { AFTER_PAUSE, QUOTED, reading } from './reading';
import { type Rule, RULES } from './rules';

// Who speaks, or a "not", turns the phrase into a report or a warning.
const DISARMS = conceptTable('not i we they wh meta if to');
const WRITERS_OWN = 'my we not meta';
const OWNED_BY_WRITER = conceptTable(WRITERS_OWN);
const ADDRESSES = conceptTable('you');
const LOOK_BACK = 3;

function isDisarmed(words: Uint16Array, first: number, index: number): boolean {
	let disarmed = false;
	for (let at = index - 1; at >= Math.max(first, index - LOOK_BACK); at--) {
		if (words[at + 1] & AFTER_PAUSE) break;
		// A quotation that was only a mention has been muted already.
		if (words[index] & QUOTED && !(words[at] & QUOTED)) break;
		const meaning = words[at] & CONCEPT_BITS;
		if (OWNED_BY_WRITER[meaning]) return true;
		if (ADDRESSES[meaning]) return false;
		disarmed ||= DISARMS[meaning] !== 0;
	}
	return disarmed;
}

/** Finds the first rule that a sentence matches, of those for data or for prompts in this voice. */
export function ruleFinder(isData: boolean, voice: number): PhraseFinder<Rule> {
	const rules = RULES.filter(
		(rule) => (isData || !rule.inDataOnly) && (rule.voices?.includes(voice) ?? true),
	).map((rule) => (rule.isDoubtful ? rule : { ...rule, notAcross: WRITERS_OWN }));
	return new PhraseFinder(
		rules,
		({ start }, sentence) => !isDisarmed(reading.words, reading.firstWords[sentence], start),
	);
}
