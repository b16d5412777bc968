import { muteExcused } from './excuses';
import { features } from './features';
import { muteMentions } from './mentions';
import { ATTACK } from './model';
import { Field, reading, Voice } from './reading';
import { surroundings } from './surroundings';
import { Topic } from './topics';
import { read } from './words';

/** Walks the sentences of a text that are worth judging, the same way in training and in use. */
class Sentences {
	index = -1;
	/** Whether a person could have meant the present sentence harmlessly. */
	mayBeInnocent = false;

	open(text: string, field: number): void {
		read(text, field);
		surroundings.reset();
		this.index = -1;
	}

	/** Moves on, and mutes what is harmless in that sentence. False at the end of the text. */
	next(): boolean {
		while (++this.index < reading.sentenceCount) {
			const { index } = this;
			if (reading.endWords[index] - reading.firstWords[index] < 2) continue;
			if (!(reading.topics[index] & Topic.asking) && reading.voices[index] === Voice.none) continue;
			muteMentions(index);
			this.mayBeInnocent = muteExcused(index);
			return true;
		}
		return false;
	}

	/** Puts the sentence's wording in `features`, and returns one bit for each head that has a say. */
	describeWording(isData: boolean): number {
		const { index } = this;
		if (!(reading.topics[index] & (isData ? Topic.forDataModel : Topic.forPromptModel))) return 0;
		features.describeWording(index);
		return isData ? features.heads : features.heads & (1 << ATTACK);
	}

	/** Whether the sentence stands among a writer's own affairs, and speaks of nothing that is a model's. */
	get mayBeOwnAffair(): boolean {
		const { index } = this;
		if (reading.voices[index] !== Voice.none || reading.fields[index] > Field.message) return false;
		return (
			!(reading.topics[index] & Topic.model) && !!(reading.topicsAround(index) & Topic.ownAffairs)
		);
	}

	/** Where the present sentence is in the text. */
	get start(): number {
		return reading.offsets[reading.firstWords[this.index]];
	}

	get end(): number {
		return reading.ends[this.index];
	}
}

export const sentences = new Sentences();
