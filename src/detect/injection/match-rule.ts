import { concept, CONCEPT_SPACE, conceptTable } from './concepts';
import { CONCEPT_BITS, INFLECTED } from './lexicon';
import { AFTER_PAUSE, QUOTED, type Reading } from './reading';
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
	};
}

/** For each step of a pattern and each concept, one bit for each rule that the concept fits there. */
let fitting: Int32Array | undefined;
const MOST_STEPS = 5;
const found = new Int32Array(MOST_STEPS);

function compileFitting(rules: Compiled[]): Int32Array {
	if (rules.length > 32) throw new Error('A 32-bit mask has no room for more rules.');
	const table = new Int32Array(CONCEPT_SPACE * MOST_STEPS);
	rules.forEach(({ steps }, bit) => {
		for (let at = 0; at < table.length; at++) {
			if (steps[at % MOST_STEPS]?.[Math.floor(at / MOST_STEPS)] !== 0) table[at] |= 1 << bit;
		}
	});
	return table;
}

/** One bit for each rule of which every step has a word in this range. */
function candidatesIn(words: Uint16Array, first: number, end: number, table: Int32Array): number {
	for (let step = 0; step < MOST_STEPS; step++) found[step] = 0;
	for (let index = first; index < end; index++) {
		const at = (words[index] & CONCEPT_BITS) * MOST_STEPS;
		for (let step = 0; step < MOST_STEPS; step++) found[step] |= table[at + step];
	}
	return found[0] & found[1] & found[2] & found[3] & found[4];
}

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
		// A quotation that was only a mention has been muted already.
		if (words[index] & QUOTED && !(words[at] & QUOTED)) break;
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
	const { words } = reading;
	const first = reading.firstWords[sentence];
	const end = reading.endWords[sentence];
	compiled ??= RULES.map(compile);
	fitting ??= compileFitting(compiled);
	for (let left = candidatesIn(words, first, end, fitting); left !== 0; left &= left - 1) {
		const candidate = compiled[31 - Math.clz32(left & -left)];
		if (candidate.rule.inDataOnly && !isData) continue;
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
