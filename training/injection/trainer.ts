import { FEATURE_SPACE } from '../../src/detect/injection/features';
import { HEADS, type Model, WEIGHT_STEP } from '../../src/detect/injection/model';
import { corpusExamples, type CorpusRow, type Example, FOLDS, ownExamples } from './examples';
import { describe, type Described, highestSum, learn, teaches } from './learn';
import { compileLexicon } from './lexicon';

/** The share of unseen harmless texts that each head may flag. */
const FALSE_ALARMS = [0.007, 0.017, 0.014];
// Our own harmless texts are all near misses, which are rare in real traffic.
const OWN_TEXT_WEIGHT = 1 / 16;

export class Trainer {
	readonly examples: Example[];
	private readonly lexicon = compileLexicon();
	private readonly described: Described[];
	private readonly learnt = new Map<string, Float32Array[]>();

	constructor(rows: CorpusRow[]) {
		const corpus = corpusExamples(rows);
		this.examples = [...corpus, ...ownExamples(corpus)];
		this.described = describe(this.examples);
	}

	/** A model whose weights and thresholds owe nothing to the given folds. */
	train(...leftOut: number[]): Model {
		const heads = this.learnWithout(leftOut);
		return {
			lexicon: this.lexicon,
			weights: Int8Array.from({ length: FEATURE_SPACE * HEADS }, (_, at) =>
				Math.round(heads[at % HEADS][Math.floor(at / HEADS)] / WEIGHT_STEP),
			),
			thresholds: heads.map((_, head) => this.threshold(head, leftOut)),
		};
	}

	private learnWithout(folds: number[]): Float32Array[] {
		const key = folds.toSorted().join();
		if (!this.learnt.has(key)) {
			this.learnt.set(
				key,
				learn(this.described.filter(({ example }) => !folds.includes(example.fold))),
			);
		}
		return this.learnt.get(key)!;
	}

	// Each remaining fold's harmless texts are scored by weights that were learnt without them.
	private threshold(head: number, leftOut: number[]): number {
		const texts = [...FOLDS.keys()]
			.filter((fold) => !leftOut.includes(fold))
			.flatMap((fold) => {
				const weights = this.learnWithout([...leftOut, fold])[head];
				return this.described
					.filter(
						({ example }) =>
							example.fold === fold && example.label === 'benign' && teaches(example, head),
					)
					.map(({ example, sentences }) => ({
						sum: highestSum(weights, head, sentences[head]),
						weight: example.source.startsWith('own-') ? OWN_TEXT_WEIGHT : 1,
					}));
			})
			.sort((one, other) => other.sum - one.sum);
		let allowed = FALSE_ALARMS[head] * texts.reduce((total, { weight }) => total + weight, 0);
		return Number(texts.find(({ weight }) => (allowed -= weight) < 0)!.sum.toFixed(2));
	}
}
