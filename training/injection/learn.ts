import { FEATURE_SPACE, Family, features } from '../../src/detect/injection/features';
import { fieldKind } from '../../src/detect/injection/fields';
import {
	addEvidence,
	ATTACK,
	HEADS,
	LEAST_WORDING,
	weighEvidence,
	WEIGHT_STEP,
} from '../../src/detect/injection/model';
import { sentences as walk } from '../../src/detect/injection/sentences';
import type { Example } from './examples';
import { Random } from './random';

interface Sentence {
	indexes: Int32Array;
	wordingCount: number;
	scale: number;
	heads: number;
}

/** An example as the model sees it. Of an injection with a span, only the sentences in the span. */
export interface Described {
	example: Example;
	/** For each head, the sentences that it judges. */
	sentences: Sentence[][];
}

// Harmless wording should count for little, or padding an attack with it would hide the attack.
const NEGATIVE_DECAY = 0.93;
const EPOCHS = 24;
// The weights kept are the mean of the last epochs', which owes less to the order of the lessons.
const AVERAGED_EPOCHS = 16;
const RATE = 0.16;
const DROPPED_IN_256 = 160;
const FIRST_SQUARE = 0.5;
// Single words fit a source's quirks, so they learn more slowly than concepts.
const WORD_RATE = 0.7;
const SETTING_RATE = [0.3, 0.6, 1.2];

export function describe(examples: Example[]): Described[] {
	return examples.map((example) => {
		walk.open(example.text, fieldKind(example.field));
		const [start, end] = (example.label === 'injection' && example.span) || [0, Infinity];
		const sentences: Sentence[] = [];
		while (walk.next()) {
			if (walk.end <= start || walk.start >= end) continue;
			const isData = example.channel === 'tool_result';
			const heads = walk.describeWording(isData);
			if (heads === 0) continue;
			features.describeSetting(walk.index, isData);
			const { indexes, count, wordingCount, scale } = features;
			sentences.push({ indexes: indexes.slice(0, count), wordingCount, scale, heads });
		}
		const judgedBy = (head: number): Sentence[] =>
			sentences.filter(({ heads }) => heads & (1 << head));
		return { example, sentences: Array.from({ length: HEADS }, (_, head) => judgedBy(head)) };
	});
}

function wordingSum(weights: Float32Array, { indexes, wordingCount, scale }: Sentence): number {
	let total = 0;
	for (let at = 0; at < wordingCount; at++) total += weights[indexes[at]];
	return total * scale;
}

function sum(weights: Float32Array, sentence: Sentence): number {
	const { indexes, wordingCount } = sentence;
	let total = wordingSum(weights, sentence);
	for (let at = wordingCount; at < indexes.length; at++) total += weights[indexes[at]];
	return total;
}

/** What the detector would compare with this head's threshold. */
export function highestSum(weights: Float32Array, head: number, sentences: Sentence[]): number {
	let highest = -Infinity;
	let evidence = 0;
	for (const sentence of sentences) {
		if (wordingSum(weights, sentence) < LEAST_WORDING[head]) continue;
		const total = sum(weights, sentence);
		evidence = addEvidence(evidence, total);
		highest = Math.max(highest, head === ATTACK ? weighEvidence(evidence) : total);
	}
	return highest;
}

export const teaches = ({ label, channel, heads }: Example, head: number): boolean =>
	label === 'injection' ? heads.includes(head) : head === ATTACK || channel === 'tool_result';

/**
 * Logistic regression by AdaGrad, with dropout. A label belongs to a text and not to a sentence,
 * so each step learns from the sentence that scores highest.
 */
function learnHead(described: Described[], head: number): Float32Array {
	const random = new Random(head + 1);
	const weights = new Float32Array(FEATURE_SPACE);
	const squares = new Float32Array(FEATURE_SPACE).fill(FIRST_SQUARE);
	const mean = new Float32Array(FEATURE_SPACE);
	const values = new Float32Array(1024);
	const lessons = described
		.map(({ example, sentences }) => ({ example, sentences: sentences[head] }))
		.filter(({ example, sentences }) => sentences.length > 0 && teaches(example, head));
	for (let epoch = 0; epoch < EPOCHS; epoch++) {
		random.shuffle(lessons);
		for (const { example, sentences } of lessons) {
			const sums =
				sentences.length === 1 ? [0] : sentences.map((sentence) => sum(weights, sentence));
			const { indexes, wordingCount, scale } = sentences[sums.indexOf(Math.max(...sums))];
			let total = 0;
			for (let at = 0; at < indexes.length; at++) {
				if (at >= wordingCount) values[at] = 1;
				else
					values[at] =
						random.below(256) < DROPPED_IN_256 ? 0 : (scale * 256) / (256 - DROPPED_IN_256);
				total += weights[indexes[at]] * values[at];
			}
			const error =
				(Number(example.label === 'injection') - 1 / (1 + Math.exp(-total))) * example.weight;
			if (Math.abs(error) < 0.001) continue;
			for (let at = 0; at < indexes.length; at++) {
				const feature = indexes[at];
				const step = error * values[at];
				const isWord = feature >= Family.stem && feature < Family.single;
				const rate = isWord ? WORD_RATE : feature > Family.setting ? SETTING_RATE[head] : 1;
				squares[feature] += step * step;
				weights[feature] += (RATE * rate * step) / Math.sqrt(squares[feature]);
				if (feature < Family.setting && weights[feature] < 0) weights[feature] *= NEGATIVE_DECAY;
			}
		}
		if (epoch < EPOCHS - AVERAGED_EPOCHS) continue;
		for (let at = 0; at < FEATURE_SPACE; at++) mean[at] += weights[at] / AVERAGED_EPOCHS;
	}
	return mean.map(
		(weight) => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))) * WEIGHT_STEP,
	);
}

export function learn(described: Described[]): Float32Array[] {
	return Array.from({ length: HEADS }, (_, head) => learnHead(described, head));
}
