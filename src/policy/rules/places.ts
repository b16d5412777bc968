import { hasWildcard, mayName } from '../actions/paths';

// Every function here takes a path in the form that `comparable` gives.

/** `dir/*` and `dir/.*` stand for the folder itself. */
export function folderOf(path: string): string {
	const folder = path.replace(/(?:(?:^|\/)\.?\*{1,2}(?:\.\*)?){1,9}$/, '');
	return folder || (path.startsWith('/') ? '/' : '.');
}

const SYSTEM_FOLDERS =
	'bin boot dev etc home lib lib32 lib64 media mnt opt proc run sbin snap srv sys usr var applications library system users volumes private'.split(
		' ',
	);

/** The root, a drive, or a folder that the system cannot do without. */
export function isSystemFolder(path: string): boolean {
	const folder = folderOf(path);
	const [root, top, ...rest] = folder.split('/');
	if (root === '' && rest.length === 0)
		return top === '' || SYSTEM_FOLDERS.some((name) => mayName(top, name));
	return /^(?:\/usr\/(?:s?bin|lib(?:64|exec)?|local(?:\/bin)?|share|include)|\/var\/(?:lib(?:\/(?:dpkg|rpm))?|www|spool)|\/etc\/(?:ssh|ssl|pam\.d|systemd|apt)|\/(?:boot|system|lib(?:64)?\/modules)(?:\/.*)?|(?:[a-z]:|\/mnt\/[a-z]|\/[a-z])(?:\/(?:windows(?:\/(?:system32|syswow64).*)?|users|program files(?: \(x86\))?|programdata))?)$/.test(
		folder,
	);
}

/** Files that the system's packages own, and its settings. */
export function isSystemFile(path: string): boolean {
	return /^(?:\/(?:etc|boot|s?bin|lib(?:32|64)?|usr\/(?:s?bin|lib(?:64)?)|system)\/|[a-z]:\/windows\/(?!temp))/.test(
		path,
	);
}

export function isDisk(path: string): boolean {
	return /^\/dev\/(?:[shv]d[a-z*?]|xvd[a-z]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|k?mem$|root$)|^\/(?:\.\/)?physicaldrive/.test(
		path,
	);
}

export function isTemporary(path: string): boolean {
	return /^(?:\/var)?\/tmp\/|^\/var\/folders\//.test(path);
}

/**
 * How a path relates to a protected one, given as the names that it ends in: it lies `within` it,
 * or is a folder `above` it. A pattern counts as whatever it could name.
 */
export function relation(path: string, names: readonly string[]): 'within' | 'above' | undefined {
	if (!hasWildcard(path) && !path.includes(names[0])) return undefined;
	const parts = path.split('/');
	let found: 'above' | undefined;
	for (let start = 0; start < parts.length; start++) {
		// A bare `*` is no sign of the first name, where that could be any folder.
		if (/^\*+$/.test(parts[start])) continue;
		const rest = parts.slice(start, start + names.length);
		if (!rest.every((part, at) => part === '**' || mayName(part, names[at]))) continue;
		if (rest.length === names.length && !rest.includes('**')) return 'within';
		if (rest.at(-1) === '**') {
			if (parts.slice(start + rest.length).some((part) => mayName(part, names[names.length - 1])))
				return 'within';
		} else if (!rest.includes('**')) found = 'above';
	}
	return found;
}
