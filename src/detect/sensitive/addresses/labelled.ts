import {
	ALPHANUMERIC,
	at,
	hashWord,
	kindAt,
	LETTERS,
	matchEnd,
	UNSPACED,
	UPPER,
} from '../characters';
import type { Scan } from '../scan';
import { TOKEN_MARK } from '../view';
import { reportAddress } from './locality';
import { STREET_WORDS } from './street-words';

const STREET_LINE = new RegExp(
	String.raw`(?:[^\n\r"',;|<>{}=@:${TOKEN_MARK}]|'(?=[A-Za-zÀ-ÿ])){3,100}(?:, ?\d{1,4}[a-z]?(?=,|$))?`,
	'y',
);
const HAS_HOUSE_NUMBER = /(?<![\w.])\d{1,6}[A-Za-z]?(?![\w.])/;
const HAS_WORD = new RegExp(`[${LETTERS}]{3}`);
const HOST_OR_CODE =
	/^(?![A-ZÀ-Ž][a-zß-ž]{7,}$)\S*$|^(?:[Uu]nknown|[Nn]ot? |[Ss]ame |\d+\.\d|an? )| [+*] |\w\(/;

/** Reports the street line of a value that a key or field calls an address, whatever its form. */
export function findLabelledAddress(scan: Scan, start: number, isWhole: boolean): void {
	const { text } = scan;
	const end = matchEnd(STREET_LINE, text, start);
	if (
		end < 0 ||
		`@:=${TOKEN_MARK}`.includes(at(text, end)) ||
		!(kindAt(text, start) & (ALPHANUMERIC | UNSPACED))
	)
		return;
	const line = text.slice(start, end).trimEnd();
	const isUnspaced = kindAt(text, start) & UNSPACED;
	if (!isUnspaced && (HOST_OR_CODE.test(line) || !HAS_WORD.test(line))) return;
	const wordCount = line.split(' ').length;
	const hasStreetType = /plain|other/.test(
		STREET_WORDS.of(hashWord(line, line.lastIndexOf(' ') + 1)) ?? '',
	);
	// With neither number nor street type, only a field of its own vouches for it.
	const isField =
		isWhole && (scan.field?.label === 'address' || `"'>`.includes(at(text, start - 1)));
	const isLine = isWhole ? wordCount <= 10 : wordCount <= 5 && !line.includes('. ');
	if (
		isLine &&
		(hasStreetType ||
			HAS_HOUSE_NUMBER.test(line) ||
			(isField && wordCount <= 5 && kindAt(text, start) & UPPER))
	) {
		reportAddress(scan, start, start + line.replace(/\.$/, '').length);
	}
}
