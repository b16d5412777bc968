import { ALPHANUMERIC, at, kindAt, matchEnd } from './characters';
import { report, type Scan } from './scan';

const LABEL = String.raw`[A-Za-z\d\xc0-\u024f\u0400-\u04ff-]{1,63}`;
const DOMAIN = new RegExp(
	String.raw`(?:${LABEL}\.){1,8}(?:xn--[a-z\d]{2,30}|[a-z]{2,24}|[A-Z]{2,24}|Com|Net|Org|рф)(?![a-z\d])`,
	'y',
);
/** `logo@2x.png`, `unit@1.service` and `git@host:repo` have the shape, but are no mailboxes. */
const NOT_A_MAILBOX = /\.(?:png|jpe?g|gif|svg|webp|js|css|json|service|patch|tgz)$|^git@/i;
const AFTER_URL_USER = /(?<=:\/\/(?:[^\s/"']{0,64}[:@])?)/y;
const LONGEST_LOCAL_PART = 64;
const ONE_EMAIL = /^\w{1,30}(?:[.+-]\w{1,15}){0,2}@(?:[a-z\d-]{1,63}\.){1,3}[a-z]{2,24}$/;
// Neither half is as long as a key, and it has too few digits for any number.
const HOLDS_NO_OTHER_VALUE = /^(?!(?:\D*\d){6})[^@]{1,19}@[^@]{1,19}$/;

/** Whether the whole text is an address of the usual kind, so that nothing else need be looked for. */
export const isOneEmail = (text: string): boolean =>
	text.includes('@') &&
	ONE_EMAIL.test(text) &&
	HOLDS_NO_OTHER_VALUE.test(text) &&
	!NOT_A_MAILBOX.test(text);

function localPartStart(text: string, sign: number): number {
	let start = sign;
	for (let index = sign - 1; index >= 0 && sign - index <= LONGEST_LOCAL_PART; index--) {
		const character = text[index];
		if (kindAt(text, index) & ALPHANUMERIC || character === '_') start = index;
		else if (character === '.' && at(text, index - 1) === '.') break;
		else if (character === "'") {
			// An apostrophe belongs to a name such as o'brien; elsewhere it is a quote.
			if (!/[odOD]/.test(at(text, index - 1))) break;
		} else if (!'.+-%'.includes(character)) break;
	}
	return start;
}

export function findEmails(scan: Scan): void {
	const { text } = scan;
	for (const sign of scan.landmarks.atSigns) {
		const end = matchEnd(DOMAIN, text, sign + 1);
		if (end < 0) continue;
		const start = localPartStart(text, sign);
		if (start === sign || NOT_A_MAILBOX.test(text.slice(start, end))) continue;
		if (matchEnd(AFTER_URL_USER, text, start) < 0) report(scan, start, end, 'email');
	}
}
