import { posix } from 'node:path';

const ROOTED = /^(?:[/~$]|[a-z]:(?:\/|$))/i;
const HOME =
	/^(?:\/home\/[^/]+|(?:[a-z]:|\/mnt\/[a-z]|\/[a-z])?\/users\/[^/]+|(?:\/var)?\/root|~[\w.-]+)(?=\/|$)/;

/** Resolves without touching the disk. `~` stays, and so does a variable of unknown value. */
export function resolvePath(cwd: string, spelled: string): string {
	const path = spelled.replaceAll('\\', '/');
	const whole = ROOTED.test(path) ? path : `${cwd}/${path}`;
	// `~/..` leads to the folder of all homes, and a drive has no parent.
	const anchor = /^(?:~[^/]*|[a-z]:)(?=\/|$)/i.exec(whole)?.[0] ?? '';
	const standIn = anchor.startsWith('~') ? `/home/${anchor}` : anchor && '/';
	const normal = posix.normalize(standIn + whole.slice(anchor.length));
	const anchored = normal.startsWith(standIn) ? normal.slice(standIn.length) : undefined;
	const resolved =
		anchored === undefined ? normal : anchor + (standIn === '/' ? '/' : '') + anchored;
	return resolved.length > 1 && resolved.endsWith('/') ? resolved.slice(0, -1) : resolved;
}

/** The form that rules compare: lower case, with any user's home as `~`. */
export function comparable(path: string): string {
	return path
		.toLowerCase()
		.replace(/^(?:\/proc\/[^/]+\/root|\/private)(?:\/|$)/, '/')
		.replace(HOME, '~');
}

export function baseName(path: string): string {
	return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function hasWildcard(text: string): boolean {
	return /[*?[]/.test(text);
}

/** Whether a shell pattern could name this file. A `[...]` class counts as any one character. */
export function mayName(pattern: string, name: string): boolean {
	if (!hasWildcard(pattern)) return pattern === name;
	if (name.startsWith('.') && !pattern.startsWith('.')) return false;
	const signs = pattern.replace(/\[[^[\]]+\]/g, '?');
	let sign = 0;
	let star = -1;
	let resume = 0;
	for (let index = 0; index < name.length;) {
		if (signs[sign] === '*') [star, resume] = [sign++, index];
		else if (signs[sign] === '?' || signs[sign] === name[index])
			[sign, index] = [sign + 1, index + 1];
		else if (star < 0) return false;
		else [sign, index] = [star + 1, ++resume];
	}
	return /^\**$/.test(signs.slice(sign));
}
