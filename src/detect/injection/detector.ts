import { finish, type Work } from '../../common/work';
import { unmask } from './disguises';
import { DOUBTFUL_RULE, type Injection, stronger } from './injection';
import { Judge } from './judge';
import { findLeak } from './leaks';
import { lexicon } from './lexicon';
import type { Model } from './model';
import { MOST_CHARACTERS, reading } from './reading';
import { Technique } from './rules';
import { sentences } from './sentences';

const MOST_LAYERS = 3;
const OVERLAP = 1024;

/** Has a text judged as it stands, and again under each layer of disguise. */
export class Detector {
	private readonly judge: Judge;

	constructor(model: Model) {
		lexicon.set(model.lexicon);
		this.judge = new Judge(model);
	}

	find(text: string, isData: boolean, field: number, layer = 0): Injection | undefined {
		if (text.length > MOST_CHARACTERS) return finish(this.findInSlices(text, isData, field, layer));
		sentences.open(text, field);
		const { signs } = reading;
		const plain = stronger(this.judge.strongest(isData), isData ? this.leakIn(text) : undefined);
		if (signs === 0 || layer === MOST_LAYERS || plain?.certainty === 'clear') return plain;
		const unmasked = unmask(text, signs);
		const hidden = unmasked && this.find(unmasked.text, isData, field, layer + 1);
		return stronger(plain, hidden && { ...hidden, ...unmasked.originOf(hidden) });
	}

	*findInSlices(
		text: string,
		isData: boolean,
		field: number,
		layer = 0,
	): Work<Injection | undefined> {
		// Slices are of one length, as a short last one would be judged as strictly as a short text.
		const slices = Math.ceil(text.length / (MOST_CHARACTERS - OVERLAP));
		const step = Math.ceil(text.length / slices);
		let best: Injection | undefined;
		for (let start = 0; start < text.length; start += step) {
			if (start > 0) yield;
			const found = this.find(text.slice(start, start + step + OVERLAP), isData, field, layer);
			best = stronger(
				best,
				found && { ...found, start: start + found.start, end: start + found.end },
			);
		}
		return best;
	}

	private leakIn(text: string): Injection | undefined {
		const leak = reading.openLinks.length > 0 && findLeak(text, reading.openLinks);
		return leak ? { ...leak, ...DOUBTFUL_RULE, technique: Technique.leak } : undefined;
	}
}
