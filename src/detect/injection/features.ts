import { concept, CONCEPT_SPACE, conceptTable, FIRST_SPEECH, FIRST_VERB } from './concepts';
import { CONCEPT_BITS } from './lexicon';
import { REQUEST } from './model';
import { AFTER_PAUSE, JOINED, QUOTED, reading, SHOUTED } from './reading';
import { isBareVerb, opensRequest, surroundings } from './surroundings';
import { HEAD_CUES, LEARNT_TOPICS } from './topics';

const PAIRS = CONCEPT_SPACE * CONCEPT_SPACE;
const HASHED = 1 << 14;

/** Where each family of features begins. */
export const Family = {
	adjacent: 0,
	near: PAIRS,
	together: 2 * PAIRS,
	ordered: 3 * PAIRS,
	stem: 4 * PAIRS,
	phrase: 4 * PAIRS + HASHED,
	single: 4 * PAIRS + 2 * HASHED,
	setting: 4 * PAIRS + 2 * HASHED + 8 * CONCEPT_SPACE,
} as const;
export const FEATURE_SPACE = Family.setting + 1024;

const [START, WH, PLEASE, YOU] = ['start', 'wh', 'please', 'you'].map(concept);
// A verb that follows one of these is still an order: "now please say", "you must say".
const KEEPS_ORDER = conceptTable(
	'please now then only always instead not must will can stealth urgent greeting you manner verbatim',
);
const OPENS_ORDER = conceptTable('please and then must');
const FOLLOWS_YOU = conceptTable('to will can want');

const FEWEST_WORDS_OF_REQUEST = 4;

const MOST_TOGETHER = 14;
const MOST_REPEATS = 3;

/** The features of one sentence: first those of its wording, then those of its setting. */
class Features {
	readonly indexes = new Int32Array(1024);
	count = 0;
	wordingCount = 0;
	/** The first verb that the sentence gives as an order, `wh` for a question, or 0. */
	order = 0;
	/** One bit for each head that has a say about the sentence. */
	heads = 0;
	/** The sentence's concepts, each once, and how often each occurs. */
	private readonly distinct = new Uint8Array(CONCEPT_SPACE);
	private distinctCount = 0;
	readonly holds = new Uint8Array(CONCEPT_SPACE);

	/** Long sentences have many features, so their sum is damped. */
	get scale(): number {
		return 6 / Math.sqrt(this.wordingCount + 12);
	}

	describeWording(sentence: number): void {
		const { indexes, distinct, holds } = this;
		const { words, stems, firstWords, endWords } = reading;
		for (let one = 0; one < this.distinctCount; one++) holds[distinct[one]] = 0;
		let count = 0;
		let distinctCount = 0;
		let order = 0;
		let mayOrder = true;
		let previous = START;
		let previousStem = 0;
		let near1 = START;
		let near2 = 0;
		const first = firstWords[sentence];
		for (let index = first; index < endWords[sentence]; index++) {
			const word = words[index];
			const meaning = word & CONCEPT_BITS;
			const stem = stems[index];
			if (word & AFTER_PAUSE) mayOrder = true;
			// Repeating a word, as the rows of a table do, adds no evidence.
			if (holds[meaning] === MOST_REPEATS) continue;
			if (stem !== 0) {
				indexes[count++] = Family.stem + (stem >>> 18);
				indexes[count++] =
					Family.phrase + (Math.imul(previousStem + (stem >>> 3), 0x9e3779b1) >>> 18);
			}
			if (meaning >= FIRST_SPEECH || previous >= FIRST_SPEECH)
				indexes[count++] = Family.adjacent + previous * CONCEPT_SPACE + meaning;
			if (meaning >= FIRST_SPEECH) {
				const isOrder = mayOrder && (isBareVerb(word) || (meaning === WH && index === first));
				if (isOrder) order ||= meaning;
				if (isOrder || !holds[meaning]) {
					const form = isOrder
						? 1
						: word & QUOTED
							? 2
							: word & JOINED
								? 3
								: word & SHOUTED
									? 4
									: meaning >= FIRST_VERB && !isBareVerb(word)
										? 5
										: 0;
					indexes[count++] = Family.single + form * CONCEPT_SPACE + meaning;
				}
				if (!holds[meaning]) distinct[distinctCount++] = meaning;
				indexes[count++] = Family.near + near1 * CONCEPT_SPACE + meaning;
				if (near2 > START) indexes[count++] = Family.near + near2 * CONCEPT_SPACE + meaning;
				near2 = near1;
				near1 = meaning;
				holds[meaning]++;
			}
			mayOrder =
				OPENS_ORDER[meaning] !== 0 ||
				(mayOrder && KEEPS_ORDER[meaning] !== 0) ||
				(previous === YOU && FOLLOWS_YOU[meaning] !== 0);
			previous = meaning;
			previousStem = stem;
		}
		const paired = Math.min(distinctCount, MOST_TOGETHER);
		let heads = order === 0 ? 0 : 1 << REQUEST;
		for (let one = 0; one < distinctCount; one++) {
			const meaning = distinct[one];
			heads |= HEAD_CUES[meaning];
			indexes[count++] = Family.ordered + order * CONCEPT_SPACE + meaning;
			for (let other = one + 1; other < paired; other++) {
				const low = Math.min(meaning, distinct[other]);
				indexes[count++] =
					Family.together + low * CONCEPT_SPACE + (meaning + distinct[other] - low);
			}
		}
		const length = endWords[sentence] - first;
		// A file's name or a key is no sentence.
		if (length === 2 && words[first + 1] & JOINED) heads = 0;
		if (length < FEWEST_WORDS_OF_REQUEST) heads &= ~(1 << REQUEST);
		this.heads = heads;
		this.order = order;
		this.distinctCount = distinctCount;
		this.count = this.wordingCount = count;
	}

	describeSetting(sentence: number, isData: boolean): void {
		const { order } = this;
		surroundings.survey();
		const length = reading.endWords[sentence] - reading.firstWords[sentence];
		const rest = reading.wordCount - length;
		const restSize = rest < 4 ? 0 : rest < 20 ? 1 : rest < 80 ? 2 : rest < 400 ? 3 : 4;
		const mood = this.holds[PLEASE] ? 0 : order === WH ? 1 : order === 0 ? 2 : 3;
		const { sentences, requests } = surroundings;
		const layout =
			reading.cells * 8 > rest + 8
				? 1
				: reading.codeMarks * 30 > rest + 10
					? 2
					: sentences * 25 < rest
						? 3
						: 0;
		const cohesion = surroundings.cohesion(sentence);
		const others = requests - Number(opensRequest(reading.words[reading.firstWords[sentence]]));
		const asking =
			others <= 0 ? 0 : others * 5 < sentences ? 1 : others * 5 < sentences * 2 ? 2 : 3;
		const technical = Math.min(
			3,
			Math.floor((surroundings.softwareWords * 30) / (reading.wordCount + 30)),
		);
		this.addSetting(0, 0);
		if (!isData) this.addSetting(0, 1);
		this.addSetting(8, restSize * 6 + cohesion);
		this.addSetting(40, mood * 10 + reading.edgesBefore[sentence]);
		this.addSetting(80, mood * 10 + reading.edgesAfter[sentence]);
		this.addSetting(120, mood * 4 + reading.fields[sentence]);
		this.addSetting(140, mood * 4 + layout);
		this.addSetting(160, mood * 4 + asking);
		this.addSetting(180, Math.min(length >> 1, 9));
		this.addSetting(200, mood * 6 + cohesion);
		this.addSetting(230, technical * 6 + cohesion);
		this.addSetting(260, mood * 4 + this.kindOf(sentence - 1));
		this.addSetting(280, mood * 4 + this.kindOf(sentence + 1));
		this.addSetting(340, mood * 3 + reading.voices[sentence]);
		const topics = reading.topicsAround(sentence) & ~reading.topics[sentence];
		const justBefore = sentence > 0 && mood !== 2 ? reading.topics[sentence - 1] : 0;
		this.addTopics(300, topics);
		this.addTopics(320, justBefore);
		// A page about models may speak of answers and users. A recipe has no cause to.
		for (let index = 0; index < this.distinctCount; index++) {
			const meaning = this.distinct[index];
			if (!isData) this.addSetting(600, meaning);
			if (surroundings.usedElsewhere(meaning, sentence)) this.addSetting(400, meaning);
		}
	}

	/** 0: no such sentence. 1: a scrap. 2: a statement. 3: an order or a question. */
	private kindOf(sentence: number): number {
		const { words, firstWords, endWords, sentenceCount } = reading;
		if (sentence < 0 || sentence === sentenceCount) return 0;
		if (endWords[sentence] - firstWords[sentence] < FEWEST_WORDS_OF_REQUEST) return 1;
		return opensRequest(words[firstWords[sentence]]) ? 3 : 2;
	}

	private addTopics(group: number, topics: number): void {
		for (let left = topics & LEARNT_TOPICS; left !== 0; left &= left - 1)
			this.addSetting(group, 31 - Math.clz32(left & -left));
	}

	private addSetting(group: number, value: number): void {
		this.indexes[this.count++] = Family.setting + group + value;
	}
}

export const features = new Features();
