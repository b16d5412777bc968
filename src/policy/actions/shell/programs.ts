import { baseName, hasWildcard, mayName } from '../paths';
import type { Value } from '../reading';
import { builtins } from './builtins';
import type { Handler } from './command';
import { filePrograms } from './files';
import { finders } from './find';
import { interpreters } from './interpreters';
import { networkPrograms } from './network';
import { windowsPrograms } from './windows-programs';
import { wrappers } from './wrappers';

// Programs that only rules know, or that often open a command line.
const OTHER_PROGRAMS =
	'mkdir true sleep set test if for while until whoami id uname date ps df du make apt apt-get yum dnf brew pip pip3 cargo go mkfs wipefs fdisk parted sgdisk blkdiscard diskutil mkswap lvremove zfs zpool cryptsetup kill killall shutdown reboot halt poweroff init systemctl service crontab iptables ufw nft setenforce useradd usermod userdel passwd chpasswd visudo mount umount mkfifo helm terraform tofu pulumi az heroku dropdb a2a-firewall format vssadmin reg schtasks net bcdedit wevtutil';

let handlers: Map<string, Handler | undefined> | undefined;

/** Built on first use, as most calls hold no command at all. */
function allHandlers(): Map<string, Handler | undefined> {
	if (handlers) return handlers;
	handlers = new Map(OTHER_PROGRAMS.split(' ').map((name) => [name, undefined]));
	for (const group of [
		builtins,
		filePrograms,
		finders,
		interpreters,
		networkPrograms,
		windowsPrograms,
		wrappers,
	]) {
		for (const [names, handler] of Object.entries(group())) {
			for (const name of names.split(' ')) handlers.set(name, handler);
		}
	}
	return handlers;
}

export const handlerFor = (program: string): Handler | undefined => allHandlers().get(program);

/** Interpreters and database clients may do anything with a file that they are given. */
export function touchesKnownFiles(program: string): boolean {
	const opensAnything = /^(?:python|py|node|perl|ruby|php|sqlite3?|duckdb|docker|podman)$/;
	return handlerFor(program) !== undefined && !opensAnything.test(program);
}

function plainName(spelled: string): string {
	return baseName(spelled)
		.toLowerCase()
		.replace(
			/\.(?:exe|cmd|bat|com)$|(?<=^mkfs)\..+|(?<=^(?:python|perl|ruby|php|pip))[\d.]+$|(?<=^nc)\..+/,
			'',
		);
}

export function isKnownProgram(spelled: string): boolean {
	return allHandlers().has(plainName(spelled.replace(/^\\|["']/g, '')));
}

const WORTH_HIDING = [
	'rm',
	'cat',
	'sh',
	'bash',
	'dd',
	'curl',
	'wget',
	'nc',
	'chmod',
	'base64',
	'a2a-firewall',
];

export function programName(name: Value, line: string[]): string {
	const program = plainName(name.text);
	// Few programs but rm take these options, whatever a variable turns out to hold.
	if (!name.known && /^-(?:rf|fr)$/i.test(line[1] ?? '')) return 'rm';
	// An unset variable inside a name expands to nothing.
	const emptied = name.known ? '' : program.replace(/\$(?:[\d@*]|\{\w+\}|\w+)/g, '');
	if (allHandlers().has(emptied)) return emptied;
	if (!hasWildcard(program) || !name.text.includes('/')) return program;
	return WORTH_HIDING.find((candidate) => mayName(program, candidate)) ?? program;
}
