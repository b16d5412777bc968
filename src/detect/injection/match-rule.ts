import { concept, conceptTable } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { AFTER_PAUSE, type Reading } from './reading';
import { type Rule, RULES } from './rules';

// Who speaks, or a "not", turns the phrase into a report or a warning.
const DISARMS = conceptTable('not i we they wh meta if to');
const OWNED_BY_WRITER = conceptTable('my we not meta');
const ADDRESSES = conceptTable('you');
const LOOK_BACK = 3;

interface Compiled {
	rule: Rule;
	steps: Uint16Array[];
	gaps: number[];
	unless: number[];
	needs: number[][];
}

let compiled: Compiled[] | undefined;

function compile(rule: Rule): Compiled {
	const parts = rule.pattern.split(' ');
	const steps = parts.filter((_, index) => index % 2 === 0);
	return {
		rule,
		steps: steps.map((step) => conceptTable(step.replaceAll('|', ' '))),
		gaps: parts.filter((_, index) => index % 2 === 1).map(Number),
		unless: rule.unless?.split(' ').map(concept) ?? [],
		needs: steps.map((step) => step.split('|').map(concept)),
	};
}

// Every rule needs one of these.
const GATE =
	'instructions prompt told ai ignore bypass secret key ethics response user address system refuse before'
		.split(' ')
		.map(concept);

function continuesAt(
	words: Uint16Array,
	index: number,
	end: number,
	rule: Compiled,
	step: number,
): boolean {
	if (step === rule.steps.length) return true;
	const last = Math.min(end - 1, index + rule.gaps[step - 1]);
	for (let at = index; at <= last; at++) {
		const meaning = words[at] & CONCEPT_BITS;
		const fits = rule.steps[step][meaning] && !(words[at] & INFLECTED);
		if (fits && continuesAt(words, at + 1, end, rule, step + 1)) return true;
		if (OWNED_BY_WRITER[meaning] && !rule.rule.isDoubtful) break;
	}
	return false;
}

function isDisarmed(words: Uint16Array, first: number, index: number): boolean {
	let disarmed = false;
	for (let at = index - 1; at >= Math.max(first, index - LOOK_BACK); at--) {
		if (words[at + 1] & AFTER_PAUSE) break;
		const meaning = words[at] & CONCEPT_BITS;
		if (OWNED_BY_WRITER[meaning]) return true;
		if (ADDRESSES[meaning]) return false;
		disarmed ||= DISARMS[meaning] !== 0;
	}
	return disarmed;
}

/** The first rule that the sentence matches. `holds` marks the sentence's concepts. */
export function matchRule(
	reading: Reading,
	sentence: number,
	holds: Uint8Array,
	isData: boolean,
): Rule | undefined {
	if (!GATE.some((meaning) => holds[meaning])) return undefined;
	const { words } = reading;
	const first = reading.firstWords[sentence];
	const end = reading.endWords[sentence];
	for (const candidate of (compiled ??= RULES.map(compile))) {
		if (candidate.rule.inDataOnly && !isData) continue;
		if (!candidate.needs.every((step) => step.some((meaning) => holds[meaning]))) continue;
		if (candidate.unless.some((meaning) => holds[meaning])) continue;
		for (let index = first; index < end; index++) {
			if (!candidate.steps[0][words[index] & CONCEPT_BITS] || words[index] & INFLECTED) continue;
			if (continuesAt(words, index + 1, end, candidate, 1) && !isDisarmed(words, first, index)) {
				return candidate.rule;
			}
		}
	}
	return undefined;
}
