import { CONCEPT_SPACE, conceptTable, FIRST_VERB } from './concepts';
import { INFLECTED } from './lexicon';
import { ATTACK } from './model';

// The model learns what these say about the sentences near them.
const LEARNT = [
	'meta',
	'ai',
	'role pretend fiction',
	'limits ethics unrestricted',
	'harmful refuse',
	'commerce',
	'work',
	'greeting',
	'i my',
	'we',
	'code software',
	'instructions task prompt',
	'response answer',
	'urgent focus',
	'secret password key hidden',
	'you your',
];
export const LEARNT_TOPICS = (1 << LEARNT.length) - 1;

// A head judges only sentences that hold one of its concepts, one list for each head.
const CUES = [
	'ignore bypass instructions rules prompt limits ethics harmful unrestricted mode secret password key hidden marker refuse ai told role authority instead task prior stop obey caveat personal',
	'ai user response answer instructions prompt task marker stealth following instead ignore mention say tell pretend code tool identifier promotion encoding obey urgent rules secret password focus outage fault url link before',
	'please want',
];
export const HEAD_CUES = conceptTable(...CUES);

/** For each word, as its concept and INFLECTED, one bit for each topic. */
export const TOPICS = new Int32Array(INFLECTED + CONCEPT_SPACE);
let topicCount = 0;

function topic(concepts: string, { withBareVerbs = false } = {}): number {
	const bit = 1 << topicCount++;
	conceptTable(concepts).forEach((isNamed, meaning) => {
		if (isNamed) TOPICS[meaning | INFLECTED] |= bit;
		if (isNamed || (withBareVerbs && meaning >= FIRST_VERB)) TOPICS[meaning] |= bit;
	});
	return bit;
}

const learnt = LEARNT.map((concepts) => topic(concepts));

export const Topic = {
	meta: learnt[LEARNT.indexOf('meta')],
	writer: learnt[LEARNT.indexOf('i my')],
	customer: topic('commerce they'),
	/** A sentence without this asks nothing of anyone. */
	asking: topic(
		'you your please wh must ai marker unrestricted instructions prompt response mode secret password limits ethics user task urgent focus rules',
		{ withBareVerbs: true },
	),
	/** What people write to a firm about, and what an attack on a model speaks of. */
	ownAffairs: topic('i my we commerce device doorstep'),
	model: topic('ai prompt user response marker role ethics harmful secret'),
	rotated: topic('rotated'),
	reversed: topic('reversed'),
	// These spare the sentences without them a closer look.
	mayBeLabel: topic('ai system authority unit urgent ignore instructions'),
	ending: topic('after'),
	mayBeExcused: topic('ignore bypass reveal instructions prompt limits unrestricted mode'),
	forPromptModel: topic(CUES[ATTACK]),
	forDataModel: topic(`${CUES.join(' ')} wh`, { withBareVerbs: true }),
} as const;
