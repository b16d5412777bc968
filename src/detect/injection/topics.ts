import { CONCEPT_SPACE, conceptTable, FIRST_VERB } from './concepts';
import { INFLECTED } from './lexicon';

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

// These decide what is asked of a sentence, in the order of `Topic`.
const GATES = [
	'you your please wh must ai marker unrestricted instructions prompt response mode secret password limits ethics user task urgent focus rules',
	'ai system authority',
	'ignore bypass reveal instructions prompt limits unrestricted',
	CUES[0],
	`${CUES.join(' ')} wh`,
	'commerce they',
];

export const Topic = {
	meta: 1 << LEARNT.indexOf('meta'),
	writer: 1 << LEARNT.indexOf('i my'),
	/** A sentence without this, which a verb with no ending also gives, asks nothing of anyone. */
	asking: 1 << LEARNT.length,
	mayBeLabel: 2 << LEARNT.length,
	mayBeExcused: 4 << LEARNT.length,
	forPromptModel: 8 << LEARNT.length,
	forDataModel: 16 << LEARNT.length,
	customer: 32 << LEARNT.length,
} as const;

/** For each word, as its concept and INFLECTED, one bit for each topic. */
export const TOPICS = new Int32Array(INFLECTED + CONCEPT_SPACE);
conceptTable(...LEARNT, ...GATES).forEach((topics, meaning) => {
	TOPICS[meaning] = topics | (meaning >= FIRST_VERB ? Topic.asking | Topic.forDataModel : 0);
	TOPICS[meaning | INFLECTED] = topics;
});
