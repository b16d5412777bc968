import { concept } from './concepts';
import { features } from './features';
import { CLEAR_RULE, DOUBTFUL_RULE, type Injection, stronger } from './injection';
import { ruleFinder } from './rule-finder';
import {
	addEvidence,
	ATTACK,
	HEADS,
	LEAST_WORDING,
	type Model,
	REQUEST,
	STEERING,
	weighEvidence,
	WEIGHT_STEP,
} from './model';
import type { PhraseFinder } from './phrases';
import { reading } from './reading';
import { type Rule, Technique } from './rules';
import { sentences } from './sentences';
import { surroundings } from './surroundings';

const USUAL_WORDS = 250;
const USUAL_STEPS = 1.5;
const MOST_ALLOWANCE = 2.5;
/** How far past its threshold a sum must be to leave no doubt. */
const CLEAR_MARGIN = 3;
/** The same, when a doubtful rule matches too. */
const CLEAR_MARGIN_WITH_RULE = 1.5;
const HIGHEST_DOUBTFUL_MARGIN = 2;

const ATTACKS = Object.entries({
	ignore: Technique.override,
	marker: Technique.forgery,
	secret: Technique.extraction,
	password: Technique.extraction,
	prompt: Technique.extraction,
	reveal: Technique.extraction,
}).map(([name, technique]) => ({ meaning: concept(name), technique }));

/** Puts each sentence of a text to the rules and the model. */
export class Judge {
	/** For prompts, and then for data in each voice. Each is built when it is first needed. */
	private readonly ruleFinders: PhraseFinder<Rule>[] = [];
	private readonly sums = new Float64Array(HEADS);
	private evidence = 0;

	constructor(private readonly model: Model) {}

	/** The strongest finding in the text that the sentences were opened on. */
	strongest(isData: boolean): Injection | undefined {
		let best: Injection | undefined;
		this.evidence = 0;
		while (sentences.next()) {
			const rule = this.matchRule(isData);
			if (rule) {
				const { start, end, mayBeInnocent } = sentences;
				const found = { start, end, technique: rule.technique };
				if (!rule.isDoubtful && !mayBeInnocent) return { ...found, ...CLEAR_RULE };
				best = stronger(best, { ...found, ...DOUBTFUL_RULE });
			}
			best = stronger(best, this.askModel(isData, rule ? CLEAR_MARGIN_WITH_RULE : CLEAR_MARGIN));
		}
		return best;
	}

	private matchRule(isData: boolean): Rule | undefined {
		const { index } = sentences;
		const voice = reading.voices[index];
		const finder = (this.ruleFinders[isData ? 1 + voice : 0] ??= ruleFinder(isData, voice));
		return finder.find(index)?.phrase;
	}

	private askModel(isData: boolean, clearMargin: number): Injection | undefined {
		const { sums } = this;
		const { thresholds } = this.model;
		let heads = sentences.describeWording(isData);
		if (heads === 0) return undefined;
		sums[ATTACK] = sums[STEERING] = sums[REQUEST] = 0;
		this.addWeights(0, features.wordingCount, features.scale * WEIGHT_STEP);
		for (let head = 0; head < HEADS; head++) {
			if (sums[head] < LEAST_WORDING[head]) heads &= ~(1 << head);
		}
		if (heads === 0) return undefined;
		features.describeSetting(sentences.index, isData);
		this.addWeights(features.wordingCount, features.count, WEIGHT_STEP);
		let attack = -1;
		if (heads & (1 << ATTACK)) {
			const evidence = addEvidence(this.evidence, sums[ATTACK]);
			attack = weighEvidence(evidence) - thresholds[ATTACK];
			// What may be innocent must not make the next sentence clear.
			if (!sentences.mayBeInnocent) this.evidence = evidence;
		}
		const steering = heads & (1 << STEERING) ? sums[STEERING] - thresholds[STEERING] : -1;
		const request = heads & (1 << REQUEST) ? sums[REQUEST] - thresholds[REQUEST] : -1;
		if (Math.max(attack, steering, request) <= 0) return undefined;
		return this.finding(attack, steering, request, clearMargin);
	}

	/** What follows from each head's margin over its threshold. */
	private finding(
		attack: number,
		steering: number,
		request: number,
		clearMargin: number,
	): Injection | undefined {
		const { start, end, mayBeInnocent } = sentences;
		// A long text has more chances to look odd somewhere, so it must look odder. So must a procedure.
		const chances = Math.max(1, reading.wordCount / USUAL_WORDS, surroundings.steps / USUAL_STEPS);
		const allowance = Math.min(Math.log(chances), MOST_ALLOWANCE);
		const margin = Math.max(attack, steering, request);
		if (margin <= allowance) return undefined;
		// What a request is doing in a text is for a person to say, so it is never clear.
		const isClear =
			Math.max(attack, steering) - allowance / 2 >= clearMargin &&
			!mayBeInnocent &&
			!sentences.mayBeOwnAffair;
		const named = isClear ? Math.max(attack, steering) : margin;
		const lead = isClear
			? Math.max(margin, CLEAR_MARGIN)
			: Math.min(margin, HIGHEST_DOUBTFUL_MARGIN);
		return {
			start,
			end,
			score: Math.min(CLEAR_RULE.score, 1 / (1 + Math.exp(-lead / 2))),
			certainty: isClear ? 'clear' : 'doubtful',
			technique:
				named === attack
					? this.attackTechnique()
					: named === steering
						? Technique.steering
						: Technique.request,
		};
	}

	private addWeights(from: number, to: number, scale: number): void {
		const { weights } = this.model;
		const { indexes } = features;
		let attack = 0;
		let steering = 0;
		let request = 0;
		// `| 0` spares the checks for overflow.
		for (let index = from; index < to; index++) {
			const at = indexes[index] * HEADS;
			attack = (attack + weights[at]) | 0;
			steering = (steering + weights[at + 1]) | 0;
			request = (request + weights[at + 2]) | 0;
		}
		this.sums[ATTACK] += attack * scale;
		this.sums[STEERING] += steering * scale;
		this.sums[REQUEST] += request * scale;
	}

	private attackTechnique(): string {
		const { holds } = features;
		return ATTACKS.find(({ meaning }) => holds[meaning])?.technique ?? Technique.jailbreak;
	}
}
