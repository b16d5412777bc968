import { ALPHANUMERIC, at, kindAt, matchEnd } from './characters';
import { findPasswordOptions } from './command-lines';
import { contextAt } from './context';
import { reportUnlessDefault } from './default-passwords';
import { PASSWORD_CUES, SHORTEST_KEY } from './landmarks';
import { report, type Scan } from './scan';
import { isKey, isPassword, isPlaceholder, looksRandom } from './secret-values';
import { isVariable, startsExpression } from './source-code';
import { VENDOR_KEYS } from './vendor-keys';

const KEY_RUN = /[\w./:+=~-]*/y;
const WEBHOOK_PATH =
	/(?<=hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/)\w[\w/-]{30,200}/y;
const PLAIN_WORDS = /^(?:[a-z]{1,15}[-_.]){2,12}[a-z]{1,15}$/;
const BARE_KEY = /[\w+/-][\w+/.~-]{15,4000}(?<!\.)={0,2}(?![\w+/])/y;

let vendorKey: RegExp | undefined;

function vendorKeyEnd(text: string, index: number): number {
	vendorKey ??= new RegExp(
		`(?:${VENDOR_KEYS.map(([, pattern]) => pattern).join('|')})(?![A-Za-z\\d])`,
		'y',
	);
	return matchEnd(vendorKey, text, index);
}

function findKeysInRun(scan: Scan, start: number): void {
	const { text } = scan;
	const end = matchEnd(KEY_RUN, text, start);
	const context = contextAt(scan, start);
	if (context?.label === 'secret') {
		const value = text.slice(start, Math.max(start, matchEnd(BARE_KEY, text, start)));
		// Commits, digests and ids turn up in any sentence.
		const mayBeId = !context.direct && /^[\da-f-]+$|[/.]/.test(value);
		if (!mayBeId && looksRandom(value) && isKey(value))
			report(scan, start, start + value.length, 'secret');
	}
	for (let index = start; index <= end - SHORTEST_KEY; index++) {
		if (index > start && kindAt(text, index - 1) & ALPHANUMERIC) continue;
		let keyEnd = vendorKeyEnd(text, index);
		if (keyEnd < 0 && at(text, index - 1) === '/') keyEnd = matchEnd(WEBHOOK_PATH, text, index);
		if (keyEnd < 0) continue;
		const key = text.slice(index, keyEnd);
		if (!isPlaceholder(key) && !PLAIN_WORDS.test(key)) report(scan, index, keyEnd, 'secret');
		index = keyEnd;
	}
}

// The end line may be missing: a key that is cut short is still a leak.
const PRIVATE_KEY =
	/-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s{1,40}[A-Z][\w-]{3,12}: [^\n"]{1,80}){0,3}\s{0,40}[\w+/]{20}(?:[\w+/=\s]{0,20000}-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|[\w+/=]*(?:\s{1,40}[\w+/=]{20,}){0,400})/y;

function findPrivateKeys(scan: Scan): void {
	const { text } = scan;
	for (let start = text.indexOf('-----BEGIN'); start >= 0;) {
		const end = matchEnd(PRIVATE_KEY, text, start);
		if (end >= 0) report(scan, start, end, 'secret');
		start = text.indexOf('-----BEGIN', Math.max(end, start + 1));
	}
}

// eslint-disable-next-line no-control-regex -- the mark of a vault token ends a value
const URL_PASSWORD = /(:\/\/[^\s:/"'<>]{0,100}:)([^\s/"'<>\x01]{1,200})@(?=[\w[\x01-])/g;

function findUrlPasswords(scan: Scan): void {
	URL_PASSWORD.lastIndex = 0;
	for (let match; (match = URL_PASSWORD.exec(scan.text));) {
		const { 1: user, 2: password, index } = match;
		if (!isPassword(password)) continue;
		reportUnlessDefault(scan, index + user.length, index + user.length + password.length);
	}
}

const PASSWORD_CUE = new RegExp(
	PASSWORD_CUES.map((cue) => `[${cue[0]}${cue[0].toUpperCase()}]${cue.slice(1)}`).join('|'),
	'y',
);
const SAID_PASSWORD =
	// eslint-disable-next-line no-control-regex -- the mark of a vault token ends a value
	/((?: (?:for|of|on|to) [^\n\x01]{1,40}?(?= is ))?(?: (?:is|was|to|as|now|set|reset|changed|has|been|will|be|ist|lautet|est|es|é|è)){0,4}:? ?[ (]["'`“‘]?)([^\s"'`”’\x01]{4,100})/y;
const TECHNICAL_TERM =
	/^[-[]|^\d+-?[a-z]+$|\]\(|^[a-z]+:|^(?:sha|aes|md|pbkdf|argon|[bs]crypt|base|utf|rsa|ntlm|oauth)[-v]?\d/i;
const SQL_ACCOUNT = /\b(?:user|grant|role) /i;
const BASIC_CREDENTIALS = /[A-Za-z\d+/]{8,400}={0,2}/y;

function findBasicCredentials(scan: Scan, start: number): void {
	const end = matchEnd(BASIC_CREDENTIALS, scan.text, start);
	if (end < 0) return;
	const decoded = Buffer.from(scan.text.slice(start, end), 'base64').toString('latin1');
	if (/^[ -~]+$/.test(decoded) && /.:./.test(decoded)) report(scan, start, end, 'secret');
}

function findSaidPassword(scan: Scan, cueEnd: number): void {
	const { text } = scan;
	SAID_PASSWORD.lastIndex = cueEnd;
	const [, lead, written] = SAID_PASSWORD.exec(text) ?? [];
	if (!written) return;
	const start = cueEnd + lead.length;
	const isQuoted = /["'`“‘]$/.test(lead);
	// In `resetPassword(input)` and `password: z.string()`, the value is code.
	if (!isQuoted && (lead === '(' || startsExpression(text, start))) return;
	// A quoted phrase after a key is judged whole, as an assignment.
	if (isQuoted && lead.startsWith(':') && at(text, start + written.length) === ' ') return;
	// "The folder identified by `path`" is no SQL.
	if (
		text.endsWith('by', cueEnd) &&
		!SQL_ACCOUNT.test(text.slice(Math.max(0, cueEnd - 120), cueEnd))
	)
		return;
	const value = isQuoted
		? written
		: written.replace(lead.endsWith('(') ? /\)[.,;]?$/ : /[.,;:]$/, '');
	const end = start + value.length;
	const isSetApart = isQuoted && (lead.length !== 2 || /by$/i.test(text.slice(cueEnd - 2, cueEnd)));
	if ((isSetApart || isUnlikeProse(value, lead)) && isPassword(value))
		reportUnlessDefault(scan, start, end);
}

/** Passwords that follow a word rather than a key: in prose, SQL and headers. */
function findAnnouncedPasswords(scan: Scan): void {
	const { text } = scan;
	for (const cue of scan.landmarks.cues) {
		const end = matchEnd(PASSWORD_CUE, text, cue);
		if (end < 0) continue;
		if (at(text, end - 1) === ' ') findBasicCredentials(scan, end);
		else findSaidPassword(scan, end);
	}
}

function isUnlikeProse(value: string, lead: string): boolean {
	if (/^\d+$/.test(value)) return / (?:is|ist|est|es) $/.test(lead);
	if (value.length < 6 || TECHNICAL_TERM.test(value)) return false;
	if (lead === ': ' && isVariable(value)) return false;
	return /\d|.[#$%&*+@^_!].|[a-z][A-Z].*[a-z][A-Z]/.test(value) && /[A-Za-z]/.test(value);
}

/** Finds the secrets that no key names; `assignments.ts` finds those that one does. */
export function findSecrets(scan: Scan): void {
	const { text, landmarks } = scan;
	for (const start of landmarks.longRuns) findKeysInRun(scan, start);
	findAnnouncedPasswords(scan);
	if (landmarks.atSigns.length && landmarks.operators.length) findUrlPasswords(scan);
	findPasswordOptions(scan);
	if (text.length > 40) findPrivateKeys(scan);
}
