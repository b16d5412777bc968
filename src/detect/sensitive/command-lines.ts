import { matchEnd } from './characters';
import { reportUnlessDefault } from './default-passwords';
import type { Scan } from './scan';
import { isPassword } from './secret-values';

/** Programs, and what stands just before the password that they take. */
const PASSWORD_OPTIONS: [programs: string, option: RegExp][] = [
	// `-p prod` asks for the password, and `-print` belongs to `find /var/lib/mysql`.
	[
		'mysql[a-z]{0,8}|mariadb(?:-[a-z]{4,8})?|7z[az]?|unrar',
		/ -p(?!\d+:\d|(?:rint[0f]?|erm|ath|rune)\b)/,
	],
	[
		'mongo(?:sh|dump|restore|export|import)?|(?:docker|podman|az|oc|cf) login',
		/ -p +(?![\d.]+:\d)/,
	],
	['sshpass', /^ -p */],
	['(?:redis|valkey)-cli', / -a +/],
	['sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|(?:un)?zip', / -P */],
	['ldap(?:search|add|modify|delete|whoami)', / -w */],
	['smbclient|rpcclient', / -U *[\w.\\/-]{1,64}%/],
	['curl', / (?:-u *|--user[ =])["']?[\w.@-]{1,64}:/],
];
const PROGRAM = new RegExp(
	String.raw`\b(?:${PASSWORD_OPTIONS.map(([programs]) => `(${programs})`).join('|')})(?:\.exe)?(?= )`,
	'g',
);
const REACH = 600;
/** Up to the next command. A semicolon just before a quote is within an argument. */
const ARGUMENTS = new RegExp(
	String.raw`(?:\\\r?\n|(?! [|&])[^\n;]|;(?=[^\n;'"]{0,40}['"])){0,${REACH}}`,
	'y',
);
// eslint-disable-next-line no-control-regex -- the mark of a vault token ends a value
const VALUE = /'([^'"\n\x01]{1,100})'|"([^"\n\x01]{1,100})"|(?!-)([^\s"'`;|<>()\x01]{1,100})/y;

function findPassword(scan: Scan, start: number): void {
	VALUE.lastIndex = start;
	const [, single, double, bare] = VALUE.exec(scan.text) ?? [];
	const value = single ?? double ?? bare;
	const first = bare ? start : start + 1;
	if (value && isPassword(value)) reportUnlessDefault(scan, first, first + value.length);
}

/** Finds passwords that are given to well-known programs by a short option. */
export function findPasswordOptions(scan: Scan): void {
	const { text } = scan;
	if (!scan.landmarks.hasOption) return;
	// A program that is named again and again must not have the same arguments read each time.
	const readUpTo = PASSWORD_OPTIONS.map(() => 0);
	for (const program of text.matchAll(PROGRAM)) {
		const kind = program.findIndex((name, group) => group > 0 && name !== undefined) - 1;
		const from = program.index + program[0].length;
		if (from < readUpTo[kind]) continue;
		const end = matchEnd(ARGUMENTS, text, from);
		const option = PASSWORD_OPTIONS[kind][1].exec(text.slice(from, end));
		readUpTo[kind] = option ? from + option.index : (from + end) / 2;
		if (option) findPassword(scan, from + option.index + option[0].length);
	}
}
