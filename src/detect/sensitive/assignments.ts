import { ALPHANUMERIC, at, kindAt, LETTERS, matchEnd, skipBack } from './characters';
import { contextAt, type Label } from './context';
import { findIpv6 } from './ip-address';
import { findLabelledValue, isSecretLabel } from './labelled-values';
import type { Scan } from './scan';
import { looksRandom } from './secret-values';
import { startsExpression } from './source-code';

const COMPARISON_OR_ARROW = /(?<=\) ?)=>|(?<=\) ?=| )>|(?<=[!<]|\(\?| >)=/y;
const BEFORE_VALUE = /(?:=>?|>|\*\*(?= ))?[ \t]{0,40}(?:\[?["'`])?/y;
const ENCLOSED_VALUE: Record<string, RegExp | undefined> = {
	// A quote that no punctuation follows was an escaped one.
	'"': /(?:[^"\r\n]|"(?=[\w!#$%*@^])){0,4096}/y,
	"'": /(?:[^"'\r\n]|(?<=\b[OD])'(?=[A-Z])){0,4096}/y,
	'`': /[^"`\r\n]{0,4096}/y,
	'>': /[^"<\r\n]{0,4096}/y,
};
const BARE_VALUE = /(?:(?![&;,]\w{1,30}=|<\/)[^\s"'`]|'(?=\w)){0,4096}/y;
const REST_OF_LINE = /[^\r\n"]{1,60}(?<! )(?= {0,9}(?:$|[\r\n]))/y;
const CALL_OR_INDEX = /^[A-Za-z_$][\w$.]*[([](?:$|[\w.$]*[)\]]+$)/;
const WORD_OR_MEMBER = new RegExp(
	String.raw`^[${LETTERS}_$-]+(?:(?:\.|->|::|\?\.)[A-Za-z_$]+\d?)*$`,
);
const NAMES_A_VARIABLE =
	/pass|pwd|^(?:self|this|config|settings|args|opts|options|env|process|os)\b/i;
const ENDS_SETTING = /[ \t]{0,40}(?:$|[\r\n"#])/y;

/** Judges the unquoted secret at `start`, and returns where it ends. */
function findBareSecret(scan: Scan, label: Label, operator: number, start: number): number {
	const { text } = scan;
	if (startsExpression(text, start)) return start;
	const end = matchEnd(BARE_VALUE, text, start);
	const written = text.slice(start, end);
	const value = written.replace(/[({[]/.test(written) ? /[.,;]$/ : /[.,;)}\]]{1,4}$/, '');
	const isSpaced = start > operator + 1;
	// In `password= user=root`, the password is empty.
	if (isSpaced && text[operator] === '=' && /\w/.test(at(text, operator - 1))) return start;
	if (/^[{[]/.test(value) || CALL_OR_INDEX.test(value) || (isSpaced && /^[\w.]+\(/.test(value)))
		return start;
	// `const RESET_PASSWORD = 100043;` numbers a message or a state.
	if (isSpaced && text[operator] === '=' && /^\d+;$/.test(written)) return end;
	// A plain word is a variable or prose, unless it is set the way that configuration files do.
	if (WORD_OR_MEMBER.test(value) && !looksRandom(value)) {
		const isSetting =
			text[operator] === '='
				? !isSpaced
				: value === written && matchEnd(ENDS_SETTING, text, end) >= 0;
		if (!isSetting || NAMES_A_VARIABLE.test(value)) return end;
	}
	findLabelledValue(scan, label, start, start + value.length);
	return end;
}

/** Judges the value after the operator by its key, and returns where the search goes on. */
function findAssigned(scan: Scan, operator: number): number {
	const { text } = scan;
	const next = operator + 1;
	if (text[operator] === '>' && at(text, skipBack(text, operator, ALPHANUMERIC) - 1) === '/')
		return next;
	if (at(text, operator - 1) === at(text, operator)) return next;
	const context = contextAt(scan, next, true);
	if (!context || context === scan.field) return next;
	if (matchEnd(COMPARISON_OR_ARROW, text, operator) >= 0) return next;
	const { label } = context;
	const start = matchEnd(BEFORE_VALUE, text, next);
	if (start === next && /[:=]/.test(at(text, next))) return next;
	const enclosed = ENCLOSED_VALUE[text[start - 1]];
	if (isSecretLabel(label)) {
		if (!enclosed) return findBareSecret(scan, label, operator, start);
		const end = matchEnd(enclosed, text, start);
		findLabelledValue(scan, label, start, end);
		return end;
	}
	const end = matchEnd(enclosed ?? REST_OF_LINE, text, start);
	const isOneValue = end >= 0 && (enclosed || !/[a-z]{3}\. |: /.test(text.slice(start, end)));
	findLabelledValue(scan, label, start, isOneValue ? end : undefined);
	return start;
}

/** Reads `key: value`, `key=value` and `<key>value`, and finds IPv6 addresses on the way. */
export function findAssignments(scan: Scan): void {
	const { text } = scan;
	let next = 0;
	for (const operator of scan.landmarks.operators) {
		if (operator < next) continue;
		next = operator + 1;
		const mayBeAddress =
			text[operator] === ':' && at(text, next) !== ' ' && kindAt(text, operator - 1) & ALPHANUMERIC;
		const end = mayBeAddress ? findIpv6(scan, operator) : -1;
		next = end >= 0 ? end : findAssigned(scan, operator);
	}
}
