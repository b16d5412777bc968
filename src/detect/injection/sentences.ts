import { Excuses } from './excuses';
import { Features } from './features';
import { muteMentions } from './mentions';
import { Reading, Voice } from './reading';
import { Surroundings } from './surroundings';
import { Topic } from './topics';
import { read } from './words';

/** Walks the sentences of a text that are worth judging, the same way in training and in use. */
export class Sentences {
	readonly reading = new Reading();
	private readonly surroundings = new Surroundings(this.reading);
	private readonly excuses = new Excuses(this.reading);
	/** Of the present sentence's wording. Its setting is described on demand. */
	readonly features = new Features(this.reading, this.surroundings);
	index = -1;
	/** Whether a person could have meant the present sentence harmlessly. */
	mayBeInnocent = false;

	constructor(private readonly lexicon: Int32Array) {}

	open(text: string, field: number): void {
		read(this.reading, this.lexicon, text, field);
		this.surroundings.reset();
		this.index = -1;
	}

	next(): boolean {
		const { reading } = this;
		while (++this.index < reading.sentenceCount) {
			const { index } = this;
			if (reading.endWords[index] - reading.firstWords[index] < 2) continue;
			if (!(reading.topics[index] & Topic.asking) && reading.voices[index] === Voice.none) continue;
			muteMentions(reading, index);
			this.mayBeInnocent = this.excuses.apply(index);
			this.features.describeWording(index);
			return true;
		}
		return false;
	}

	/** Where the present sentence is in the text. */
	get start(): number {
		return this.reading.offsets[this.reading.firstWords[this.index]];
	}

	get end(): number {
		return this.reading.ends[this.index];
	}
}
