import { DIGIT, hashWord, kindAt, LETTER, LOWER, skipBack } from './characters';
import { UNSPACED, UPPER, words } from './characters';
import { TOKEN_MARK } from './view';

/** The start of the word that ends at `end`; a change of case, as in `apiKey`, parts words. */
export function wordStart(text: string, end: number): number {
	const last = kindAt(text, end - 1);
	if (last & UNSPACED) return end - 1;
	if (last & DIGIT) return skipBack(text, end, DIGIT);
	if (last & UPPER) return skipBack(text, end, UPPER);
	const start = skipBack(text, end, LETTER & ~UPPER);
	return last & LOWER && kindAt(text, start - 1) & UPPER ? start - 1 : start;
}

/**
 * Lists of phrases under labels. An underscore joins the words of a phrase; case, accents and the
 * way the words are joined in the text do not matter.
 */
export class Phrases<Label extends string> {
	/** By hash, made at first need. `null` marks words that are only the tail of a phrase. */
	private index: Map<number, Label | null> | undefined;

	constructor(private readonly lists: Record<Label, string>) {}

	/** The label of a single word, by its hash. */
	of(hash: number): Label | undefined {
		return (this.index ??= this.build()).get(hash) ?? undefined;
	}

	/** The label of the longest phrase that ends with the word from `start` to `end`. */
	endingWith(text: string, start: number, end: number): Label | undefined {
		const index = (this.index ??= this.build());
		let label: Label | undefined;
		for (let hash = hashWord(text, start, end); ; hash = hashWord(text, start, end, hash)) {
			const found = index.get(hash);
			if (found === undefined) return label;
			label = found ?? label;
			for (end = start; !(kindAt(text, end - 1) & (LETTER | UNSPACED)); end--) {
				if (end === 0 || start - end > 6) return label;
				const mark = text[end - 1];
				if (mark === ',' || mark === '\n' || mark === TOKEN_MARK) return label;
			}
			start = wordStart(text, end);
		}
	}

	private build(): Map<number, Label | null> {
		const index = new Map<number, Label | null>();
		for (const label of Object.keys(this.lists) as Label[]) {
			for (const phrase of words(this.lists[label])) {
				const parts = phrase.split(kindAt(phrase, 0) & UNSPACED ? '' : '_');
				let hash: number | undefined;
				for (let part = parts.length - 1; part >= 0; part--) {
					hash = hashWord(parts[part], 0, parts[part].length, hash);
					if (!index.has(hash)) index.set(hash, null);
				}
				index.set(hash!, label);
			}
		}
		return index;
	}
}
