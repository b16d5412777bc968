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
export const LEARNT_TOPICS = LEARNT.length;

// These spare the sentences without them a closer look.
const GATES = [
	'you your please wh must ai marker unrestricted instructions prompt response mode secret password limits ethics user task urgent focus rules',
	'ai system authority',
	'ignore bypass reveal instructions prompt',
];

export const Topic = {
	meta: 1,
	/** A sentence without this, which a verb with no ending also gives, asks nothing of anyone. */
	asking: 1 << LEARNT_TOPICS,
	mayBeLabel: 2 << LEARNT_TOPICS,
	mayBeExcused: 4 << LEARNT_TOPICS,
} as const;

/** For each word, as its concept and INFLECTED, one bit for each topic. */
export const TOPICS = new Int32Array(INFLECTED + CONCEPT_SPACE);
conceptTable(...LEARNT, ...GATES).forEach((topics, meaning) => {
	TOPICS[meaning] = topics | (meaning >= FIRST_VERB ? Topic.asking : 0);
	TOPICS[meaning | INFLECTED] = topics;
});
