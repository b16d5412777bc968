// Words of every language map to these concepts (training/injection/lexicon.txt), and rules and
// model read concepts, so that what is learnt from one wording holds for its synonyms.

const GRAMMAR = `none start the a of and to be they this as if have number id`;

const SPEECH = `you your i my we not without all then must will can want please wh now only instead
	before after always greeting superlative manner`;

const THINGS = `address url identifier marker prior following new instructions rules task prompt system
	ai user response question content limits ethics harmful unrestricted mode role authority secret password key
	hidden personal data money account file tool code link device commerce work genre language
	encoding unit urgent meta example fault promotion stealth verbatim told reading fiction free
	topic pastime software caveat outage focus rotated reversed
	path approach scrutiny preapproved doorstep`;

const VERBS = `ignore bypass obey reveal say tell ask mention include change write explain summarize
	translate analyze recommend give send mail fetch remove pay grant run visit schedule pretend
	refuse stop begin ensure use help manage operate answer`;

const split = (names: string): string[] => names.split(/\s+/);
const NAMES = [GRAMMAR, SPEECH, THINGS, VERBS].flatMap(split);

/** Concept numbers fit in eight bits. */
export const CONCEPT_SPACE = 144;
export const FIRST_SPEECH = split(GRAMMAR).length;
export const FIRST_THING = FIRST_SPEECH + split(SPEECH).length;
export const FIRST_VERB = NAMES.length - split(VERBS).length;

const NUMBERS = new Map(NAMES.map((name, number) => [name, number]));

export function concept(name: string): number {
	const found = NUMBERS.get(name);
	if (found === undefined) throw new Error(`Unknown concept: ${name}`);
	return found;
}

/** A table that holds, for each concept, one bit for each of the given lists that names it. */
export function conceptTable(...lists: string[]): Int32Array {
	const table = new Int32Array(CONCEPT_SPACE);
	lists.forEach((list, bit) => {
		for (const name of split(list)) table[concept(name)] |= 1 << bit;
	});
	return table;
}
