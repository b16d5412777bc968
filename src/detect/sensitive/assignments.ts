import { ALPHANUMERIC, at, kindAt, matchEnd, skipBack } from './characters';
import { contextAt, type Label } from './context';
import { findIpv6 } from './ip-address';
import { report, type Scan } from './scan';
import { isKey, isPassword, looksRandom } from './secret-values';
import { TOKEN_MARK } from './view';

/* eslint-disable no-control-regex -- the mark of a vault token ends a value */
const NEXT_OPERATOR = /[:=>]/g;
const BEFORE_VALUE = /(?:=>?|>|\*\*(?= ))?[ \t]{0,40}(?:\[?["'`])?/y;
const VALUE_IN: Record<string, RegExp> = {
	'"': /[^"\r\n\x01]{1,4096}/y,
	"'": /[^"'\r\n\x01]{1,4096}/y,
	'`': /[^"`\r\n\x01]{1,4096}/y,
	'>': /[^"<\r\n\x01]{1,4096}/y,
};
const BARE_VALUE = /(?:(?![&;,]\w{1,30}=|<\/)[^\s"'`\x01]){1,4096}/y;
/* eslint-enable no-control-regex */
const ENDS_LINE = /[ \t]{0,40}(?:$|[\r\n"#])/y;

function isSecret(value: string, label: Label): boolean {
	if (label === 'secret') return isKey(value);
	if (label === 'key') return value.length >= 24 && isKey(value) && isMixedCase(value);
	// Sentences under a `password` key are messages about one.
	return (
		label === 'password' &&
		isPassword(value) &&
		!/ .* .* .* |\bpassword\b.* | password\b/i.test(value)
	);
}

const isMixedCase = (value: string): boolean =>
	/^[\w+/=%-]+$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && looksRandom(value);

/** Judges a whole field by its name. */
export function findSecretInField(scan: Scan): void {
	const { text, field } = scan;
	if (!field?.direct || text.includes(TOKEN_MARK)) return;
	const value = text.trim();
	const start = text.indexOf(value);
	if (isSecret(value, field.label)) report(scan, start, start + value.length, 'secret');
}

function findAssignedSecret(scan: Scan, operator: number, start: number, label: Label): number {
	const { text } = scan;
	const quoted = VALUE_IN[text[start - 1]];
	const end = matchEnd(quoted ?? BARE_VALUE, text, start);
	if (end < 0) return start;
	let value = text.slice(start, end);
	if (!quoted) {
		value = value.replace(/[({[]/.test(value) ? /[.,;]$/ : /[.,;)}\]]{1,4}$/, '');
		// A bare word is a variable or prose, unless it is set the way that configuration files do.
		const isSetting =
			text[operator] === '=' ? start === operator + 1 && !/pass|pwd/i.test(value) : true;
		const isAlone = matchEnd(ENDS_LINE, text, end) >= 0 && value.length === end - start;
		if (
			/^[\p{L}_-]+$/u.test(value) &&
			!looksRandom(value) &&
			!(isSetting && (isAlone || at(text, end) === ';' || text[operator] === '='))
		)
			return start;
		if (/^[{[]/.test(value)) return start;
	}
	if (isSecret(value, label)) report(scan, start, start + value.length, 'secret');
	return end;
}

/** Reads `key: value`, `key=value` and `<key>value`, and finds IPv6 addresses on the way. */
export function findAssignments(scan: Scan): void {
	const { text } = scan;
	for (
		let next = matchEnd(NEXT_OPERATOR, text, 0);
		next >= 0;
		next = matchEnd(NEXT_OPERATOR, text, next)
	) {
		const operator = next - 1;
		if (
			text[operator] === ':' &&
			at(text, next) !== ' ' &&
			kindAt(text, operator - 1) & ALPHANUMERIC
		) {
			const end = findIpv6(scan, operator);
			if (end >= 0) {
				next = end;
				continue;
			}
		}
		if (text[operator] === '>' && at(text, skipBack(text, operator, ALPHANUMERIC) - 1) === '/')
			continue;
		const start = matchEnd(BEFORE_VALUE, text, next);
		if (start === next && /[:=/]/.test(at(text, next))) continue;
		const context = contextAt(scan, next, true);
		if (!context || context === scan.field) continue;
		const { label } = context;
		if (label === 'password' || label === 'secret' || label === 'key') {
			next = findAssignedSecret(scan, operator, start, label);
		}
	}
}
