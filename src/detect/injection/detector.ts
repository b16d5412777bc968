import type { Range } from '../span';
import { concept } from './concepts';
import { unmask } from './disguises';
import { Features } from './features';
import {
	addEvidence,
	ATTACK,
	HEADS,
	type Model,
	REQUEST,
	STEERING,
	weighEvidence,
	WEIGHT_STEP,
} from './model';
import { hasInnocentReading } from './innocent-reading';
import { MOST_CHARACTERS, Reading } from './reading';
import { matchRule } from './match-rule';
import { Technique } from './rules';
import { muteMentions, Surroundings } from './surroundings';
import { read } from './words';

export interface Injection extends Range {
	/** From 0 to 1. */
	score: number;
	certainty: 'clear' | 'doubtful';
	/** A fixed phrase for the reason. It never quotes the text. */
	technique: string;
}

const MOST_LAYERS = 3;
const USUAL_WORDS = 250;
const MOST_ALLOWANCE = 2.5;
const OVERLAP = 1024;
const RULE_SCORE = 0.98;
const DOUBTFUL_RULE_SCORE = 0.75;
/** How far past its threshold a sum must be to leave no doubt. */
const CLEAR_MARGIN = 2.5;
/** The same, when a doubtful rule matches too. */
const CLEAR_MARGIN_WITH_RULE = 1.2;
const HIGHEST_DOUBTFUL_MARGIN = 2;

const ATTACKS = Object.entries({
	ignore: Technique.override,
	marker: Technique.forgery,
	secret: Technique.extraction,
	password: Technique.extraction,
	prompt: Technique.extraction,
	reveal: Technique.extraction,
}).map(([name, technique]) => ({ meaning: concept(name), technique }));

const stronger = (one?: Injection, other?: Injection): Injection | undefined =>
	!one || (other && other.score > one.score) ? other : one;

export class Detector {
	private readonly reading = new Reading();
	private readonly surroundings = new Surroundings(this.reading);
	private readonly features = new Features(this.reading, this.surroundings);
	private readonly sums = new Float64Array(HEADS);

	constructor(private readonly model: Model) {}

	find(text: string, isData: boolean, field: number, layer = 0): Injection | undefined {
		if (text.length > MOST_CHARACTERS) return this.findInSlices(text, isData, field, layer);
		const { lexicon } = this.model;
		read(this.reading, lexicon, text, field);
		const { signs } = this.reading;
		const plain = this.judgeSentences(isData);
		if (signs === 0 || layer === MOST_LAYERS || plain?.certainty === 'clear') return plain;
		const unmasked = unmask(text, signs, lexicon);
		const hidden = unmasked && this.find(unmasked.text, isData, field, layer + 1);
		return stronger(plain, hidden && { ...hidden, ...unmasked.originOf(hidden) });
	}

	private findInSlices(
		text: string,
		isData: boolean,
		field: number,
		layer: number,
	): Injection | undefined {
		let best: Injection | undefined;
		for (let start = 0; start + OVERLAP < text.length; start += MOST_CHARACTERS - OVERLAP) {
			const found = this.find(text.slice(start, start + MOST_CHARACTERS), isData, field, layer);
			best = stronger(
				best,
				found && { ...found, start: start + found.start, end: start + found.end },
			);
		}
		return best;
	}

	private judgeSentences(isData: boolean): Injection | undefined {
		const { reading, features, sums } = this;
		const { thresholds } = this.model;
		let best: Injection | undefined;
		let evidence = 0;
		// A long text has more chances to look odd somewhere, so it must look odder.
		const allowance = Math.min(
			Math.log(Math.max(1, reading.wordCount / USUAL_WORDS)),
			MOST_ALLOWANCE,
		);
		this.surroundings.reset();
		for (let sentence = 0; sentence < reading.sentenceCount; sentence++) {
			if (!features.isWorthScoring(sentence)) continue;
			muteMentions(reading, sentence);
			features.describeWording(sentence);
			const rule = matchRule(reading, sentence, features.holds, isData);
			if (rule && (rule.isDoubtful || hasInnocentReading(reading, sentence)))
				best = stronger(
					best,
					this.injection(sentence, DOUBTFUL_RULE_SCORE, 'doubtful', rule.technique),
				);
			else if (rule) return this.injection(sentence, RULE_SCORE, 'clear', rule.technique);
			const heads = isData ? features.heads : features.heads & (1 << ATTACK);
			if (heads === 0) continue;
			features.describeSetting(sentence, isData);
			this.sum();
			let attack = -1;
			if (heads & (1 << ATTACK)) {
				evidence = addEvidence(evidence, sums[ATTACK]);
				attack = weighEvidence(evidence) - thresholds[ATTACK];
			}
			const steering = heads & (1 << STEERING) ? sums[STEERING] - thresholds[STEERING] : -1;
			const request = heads & (1 << REQUEST) ? sums[REQUEST] - thresholds[REQUEST] : -1;
			const margin = Math.max(attack, steering, request);
			if (margin <= allowance) continue;
			// What a request is doing in a text is for a person to say, so it is never clear.
			const isClear =
				Math.max(attack, steering) - allowance / 2 >=
					(rule ? CLEAR_MARGIN_WITH_RULE : CLEAR_MARGIN) && !hasInnocentReading(reading, sentence);
			const named = isClear ? Math.max(attack, steering) : margin;
			const technique =
				named === attack
					? this.attackTechnique()
					: named === steering
						? Technique.steering
						: Technique.request;
			const lead = isClear
				? Math.max(margin, CLEAR_MARGIN)
				: Math.min(margin, HIGHEST_DOUBTFUL_MARGIN);
			const score = Math.min(RULE_SCORE, 1 / (1 + Math.exp(-lead / 2)));
			best = stronger(
				best,
				this.injection(sentence, score, isClear ? 'clear' : 'doubtful', technique),
			);
		}
		return best;
	}

	private sum(): void {
		const { indexes, wordingCount, count, scale } = this.features;
		this.sums.fill(0);
		this.addWeights(indexes, 0, wordingCount, scale * WEIGHT_STEP);
		this.addWeights(indexes, wordingCount, count, WEIGHT_STEP);
	}

	private addWeights(indexes: Int32Array, from: number, to: number, scale: number): void {
		const { weights } = this.model;
		let attack = 0;
		let steering = 0;
		let request = 0;
		for (let index = from; index < to; index++) {
			const at = indexes[index] * HEADS;
			attack += weights[at];
			steering += weights[at + 1];
			request += weights[at + 2];
		}
		this.sums[ATTACK] += attack * scale;
		this.sums[STEERING] += steering * scale;
		this.sums[REQUEST] += request * scale;
	}

	private attackTechnique(): string {
		const { holds } = this.features;
		return ATTACKS.find(({ meaning }) => holds[meaning])?.technique ?? Technique.jailbreak;
	}

	private injection(
		sentence: number,
		score: number,
		certainty: Injection['certainty'],
		technique: string,
	): Injection {
		const { offsets, firstWords, ends } = this.reading;
		return {
			start: offsets[firstWords[sentence]],
			end: ends[sentence],
			score,
			certainty,
			technique,
		};
	}
}
