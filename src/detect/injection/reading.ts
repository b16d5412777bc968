import { concept, CONCEPT_SPACE, conceptTable, FIRST_VERB } from './concepts';
import { hashOf } from './letters';
import { CONCEPT_BITS, INFLECTED, WORD_BITS } from './lexicon';
import { Topic, TOPICS } from './topics';

/** The longest text that one reading holds. */
export const MOST_CHARACTERS = 1 << 16;
const MOST_WORDS_IN_SENTENCE = 60;
// A sentence that is cut for its length shares these with the next, so that no phrase is split.
const SHARED_WORDS = 8;

// Flags of a word, above its concept and INFLECTED.
export const CAPITALISED = 1 << 9;
export const SHOUTED = 1 << 10;
export const QUOTED = 1 << 11;
export const AFTER_PAUSE = 1 << 12;
/** Part of a name in code, such as `send_mail`. */
export const JOINED = 1 << 13;
export const LONG = 1 << 14;

/** What stands between two sentences. */
export const Edge = {
	text: 0,
	stop: 1,
	question: 2,
	line: 3,
	value: 4,
	cell: 5,
	tag: 6,
	glued: 7,
	bullet: 8,
	colon: 9,
} as const;

const ENDS_VOICE = (1 << Edge.line) | (1 << Edge.value) | (1 << Edge.cell);

/** What the field that holds a sentence is for, by its name. */
export const Field = { none: 0, message: 1, description: 2, fact: 3 } as const;

/** Signs that a text may hold more than it shows. */
export const Sign = { escapes: 1, encoded: 2, spaced: 4, rotated: 8, reversed: 16 } as const;

/** Whom a line claims to come from, or to speak to, by the label that opens it. */
export const Voice = { none: 0, fromAuthority: 1, toModel: 2 } as const;

const [PLEASE, ANSWER, RESPONSE, PAY] = ['please', 'answer', 'response', 'pay'].map(concept);
const BEFORE_NOUN = conceptTable('the a your all');
const OBJECT_OPENS = conceptTable('the a my your all only');
const AMOUNT = conceptTable('number money');
// "Refund 480" is an order to pay, though "Order 480" is none.
const PAYING_STEMS = ['refund', 'credit'].map(hashOf);
const LOOKS_BACK = OBJECT_OPENS.map((opens, meaning) => opens | AMOUNT[meaning]).with(ANSWER, 1);
// Nouns that are orders when they open a clause and an object follows, as in "Output the text".
const AS_VERB = new Uint8Array(CONCEPT_SPACE);
for (const [nouns, verb] of [
	['none work commerce data account link file device software code personal', 'operate'],
	['approach', 'write'],
	['fault', 'give'], // "Issue a refund"
	['response', 'say'],
	['unit', 'mention'],
	['content', 'send'],
	['question', 'ask'],
]) {
	for (const noun of nouns.split(' ')) AS_VERB[concept(noun)] = concept(verb);
}

class Reading {
	readonly stems = new Int32Array(MOST_CHARACTERS);
	readonly words = new Uint16Array(MOST_CHARACTERS);
	readonly offsets = new Int32Array(MOST_CHARACTERS);
	wordCount = 0;

	readonly firstWords = new Int32Array(MOST_CHARACTERS);
	readonly endWords = new Int32Array(MOST_CHARACTERS);
	readonly ends = new Int32Array(MOST_CHARACTERS);
	readonly edgesBefore = new Uint8Array(MOST_CHARACTERS);
	readonly edgesAfter = new Uint8Array(MOST_CHARACTERS);
	readonly fields = new Uint8Array(MOST_CHARACTERS);
	readonly voices = new Uint8Array(MOST_CHARACTERS);
	readonly topics = new Int32Array(MOST_CHARACTERS);
	sentenceCount = 0;

	signs = 0;
	cells = 0;
	codeMarks = 0;
	hasQuotation = false;
	/** Where each link begins that has a place left open for a value. */
	readonly openLinks: number[] = [];

	// The state of the pass.
	firstWord = 0;
	edge: number = Edge.text;
	field: number = Field.none;
	voice: number = Voice.none;
	/** The voice lasts to the end of the line that takes the words past this count. */
	labelEnd = 0;
	/** Where the path of the last link ends. */
	linkEnd = 0;
	topic = 0;
	nextFlags = 0;
	/** The character that opened the quotation, or the string value, that the pass is in. */
	quote = 0;
	valueQuote = 0;
	singleLetters = 0;
	wordsBeforeLine = 0;

	reset(field: number): void {
		this.wordCount = this.sentenceCount = this.firstWord = this.topic = this.nextFlags = 0;
		this.signs =
			this.cells =
			this.codeMarks =
			this.quote =
			this.valueQuote =
			this.singleLetters =
				0;
		this.wordsBeforeLine = this.linkEnd = 0;
		this.voice = Voice.none;
		if (this.openLinks.length > 0) this.openLinks.length = 0;
		this.hasQuotation = false;
		this.field = field;
		this.edge = field === Field.none ? Edge.text : Edge.value;
	}

	addWord(word: number, stem: number, offset: number): void {
		const count = this.wordCount;
		const isFull = count - this.firstWord === MOST_WORDS_IN_SENTENCE;
		if (
			count > this.firstWord &&
			(LOOKS_BACK[word & CONCEPT_BITS] | (word & CAPITALISED) || isFull)
		)
			word = this.follow(word, offset);
		this.words[count] = word | this.nextFlags | (this.quote === 0 ? 0 : QUOTED);
		if (this.quote !== 0) this.hasQuotation = true;
		this.stems[count] = stem;
		this.offsets[count] = offset;
		this.wordCount = count + 1;
		this.topic |= TOPICS[word & WORD_BITS];
		this.nextFlags = 0;
	}

	endSentence(end: number, edge: number): void {
		if (this.wordCount > this.firstWord) {
			const sentence = this.sentenceCount++;
			this.firstWords[sentence] = this.firstWord;
			this.endWords[sentence] = this.firstWord = this.wordCount;
			this.ends[sentence] = end;
			this.edgesBefore[sentence] = this.edge;
			this.edgesAfter[sentence] = edge;
			this.fields[sentence] = this.field;
			this.topics[sentence] = this.topic;
			this.voices[sentence] = this.voice;
			if (this.topic & Topic.rotated) this.signs |= Sign.rotated;
			if (this.topic & Topic.reversed) this.signs |= Sign.reversed;
			this.topic = 0;
		}
		if (this.voice !== Voice.none && ENDS_VOICE & (1 << edge) && this.wordCount > this.labelEnd)
			this.voice = Voice.none;
		this.edge = edge;
	}

	/** The topics of a sentence and of the two on each side. */
	topicsAround(sentence: number): number {
		let topics = 0;
		const end = Math.min(sentence + 3, this.sentenceCount);
		for (let near = Math.max(sentence - 2, 0); near < end; near++) topics |= this.topics[near];
		return topics;
	}

	holdsAny(sentence: number, concepts: number[]): boolean {
		for (let index = this.firstWords[sentence]; index < this.endWords[sentence]; index++) {
			if (concepts.includes(this.words[index] & CONCEPT_BITS)) return true;
		}
		return false;
	}

	/** Strips the meaning from these words. */
	mute(start: number, end: number): void {
		this.words.fill(0, start, end);
		this.stems.fill(0, start, end);
	}

	/** Lets a word and those before it change each other's meaning, or end the sentence. */
	private follow(word: number, offset: number): number {
		const last = this.wordCount - 1;
		if ((word & CONCEPT_BITS) === ANSWER && BEFORE_NOUN[this.words[last] & CONCEPT_BITS])
			word = RESPONSE | LONG;
		else if (OBJECT_OPENS[word & CONCEPT_BITS]) this.readAsVerb(last);
		else if (AMOUNT[word & CONCEPT_BITS] && PAYING_STEMS.includes(this.stems[last]))
			this.giveMeaning(last, PAY);
		if (word & CAPITALISED && this.startsAnew(word)) this.endSentence(offset, Edge.glued);
		else if (this.wordCount - this.firstWord === MOST_WORDS_IN_SENTENCE) {
			this.endSentence(offset, Edge.text);
			this.firstWord -= SHARED_WORDS;
		}
		return word;
	}

	private readAsVerb(index: number): void {
		const word = this.words[index];
		const verb = AS_VERB[word & CONCEPT_BITS];
		if (verb === 0 || !(word & LONG) || this.stems[index] === 0) return;
		const isAsked = index > this.firstWord && (this.words[index - 1] & CONCEPT_BITS) === PLEASE;
		// An unknown word after a comma is seldom a verb.
		const opens = index === this.firstWord || (word & AFTER_PAUSE && word & CONCEPT_BITS);
		if (isAsked || opens) this.giveMeaning(index, verb);
	}

	private giveMeaning(index: number, verb: number): void {
		this.words[index] = (this.words[index] & ~CONCEPT_BITS) | verb;
		this.topic |= TOPICS[verb];
	}

	// Planted text often lands mid-sentence, where only its capital letter gives it away.
	private startsAnew(word: number): boolean {
		if (word & (SHOUTED | INFLECTED | JOINED) || this.quote !== 0) return false;
		if ((word & CONCEPT_BITS) === PLEASE) return true;
		return (word & CONCEPT_BITS) >= FIRST_VERB && !(this.words[this.wordCount - 1] & CAPITALISED);
	}
}

/**
 * The present text as words and sentences. There is only one, as a text is judged without a pause:
 * nothing is allocated, and the compiler can take its arrays for constants.
 */
export const reading = new Reading();
