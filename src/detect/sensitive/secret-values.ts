import { DIGIT, kindAt, LOWER, UPPER } from './characters';
import type { Label } from './context';
import { isIdentifier } from './source-code';

/** A sentence or a validation rule under a `password` key is about one. */
const MESSAGE =
	/^(?:\S+ ){5}|password | password|^\S+ (?:is|must|should|cannot|not) |^(?:invalid|incorrect|wrong|enter|please|too|at least) |^(?:required|nullable|sometimes)\|/i;
const MASK_OR_TEMPLATE =
	/^x{4}|x{8}|\*{3}|\.{3}|[•…]|^<.*>$|^\[.*\]$|^\$[{(]|^\$[a-z_]+\d?$|\{\{|^\{.*\}$|^%\w+%$|^%(?:\(\w+\))?s$|^=\{|[$#]\{[a-z_][\w.()[\] ]{0,60}\}|^<%[=-]? |^(?:%[sd]\W?)+$|^\([a-z ]+\)$|^([=#_~-])\1+$/i;
const INVITATION =
	/(?<![a-z\d])(?:your|example|placeholder|redacted|dummy|sample|insert|replace|change[-_]?(?:me|this|it)|here$)/i;
/** What follows a string in JSON or code: the quote before it was a closing one. */
const AFTER_STRING =
	/^\s*(?:[:,]\s*(?:["[{\d-]|true|false|null|$)|[}\]]+\s*(?:[,"]|$)|, |\+ |\)+[;,.:]?(?:\s|$))/;
/** Words that stand where a password would, in schemas, forms, code and documentation. */
const STAND_IN =
	/^(?:(?:my|the|a|new|old|db|user|some|test)?[-_ ]?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|value)s?|true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|number|int|bool(?:ean)?|any|required|optional|hidden|empty|unknown|n\/a|todo|tbd)$/i;
const VARIABLE_OR_PATH =
	/^[A-Z]+(?:_[A-Z]+\d{0,2})+$|^[A-Z][A-Z\d_]{1,60}_(?:PASSWORD|SECRET|TOKEN|KEY)$|^(?:~|\.{0,2})\/[a-z._-]+\/|^path\/|^\w+:\/\/|^arn:/;

/** "your-key-here" and "xxxxxxxx" are; "Example123!" is someone's password. */
export function isPlaceholder(value: string): boolean {
	return (
		MASK_OR_TEMPLATE.test(value) ||
		(INVITATION.test(value) && (/[-_ ]/.test(value) || !/\d/.test(value)))
	);
}

/** Whether a value that is called a password is one, rather than code or a stand-in. */
export function isPassword(value: string): boolean {
	if (value.length < 4 || value.length > 4096) return false;
	return (
		!isPlaceholder(value) &&
		!STAND_IN.test(value) &&
		!VARIABLE_OR_PATH.test(value) &&
		!AFTER_STRING.test(value)
	);
}

/** Generated keys switch between digits, capitals and small letters far more often than words. */
export function looksRandom(value: string): boolean {
	let switches = 0;
	let previous = 0;
	for (let index = 0; index < value.length; index++) {
		const kind = kindAt(value, index) & (DIGIT | UPPER | LOWER);
		if (kind && previous && kind !== previous && !(previous === UPPER && kind === LOWER)) {
			switches++;
		}
		previous = kind;
	}
	const isMixed = switches >= value.length / 6 || /^(?:[A-Z\d]{20,}|[a-z\d]{20,})$/.test(value);
	return switches >= 2 && isMixed && !isIdentifier(value);
}

/** Whether a value that is called a key or token is one. */
export function isKey(value: string): boolean {
	if (value.length < 8 || /\s|^0x[\da-f]{40}$|^pk_/i.test(value) || !isPassword(value))
		return false;
	return (
		looksRandom(value) ||
		(value.length >= 10 && /[a-z].*\d{3}|\d{3}.*[a-z]/i.test(value.slice(0, 80)))
	);
}

/** A bare `key` is mostly a map's or an object's, so its value must look generated beyond doubt. */
function isGeneratedKey(value: string): boolean {
	const isMixedCase = /^[\w+/=%-]{24,}$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
	return isMixedCase && isKey(value) && looksRandom(value);
}

export function isSecretUnder(label: Label, value: string): boolean {
	if (label === 'secret') return isKey(value);
	if (label === 'pass')
		return isPassword(value) && /^(?=.{0,99}\d)(?=.{0,99}[a-z])\S{6,}$/i.test(value);
	if (label === 'key') return isGeneratedKey(value);
	return isPassword(value) && !MESSAGE.test(value);
}
