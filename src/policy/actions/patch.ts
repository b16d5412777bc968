import type { Reading } from './reading';

const FILE_HEADER =
	/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *(.+)|^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/gm;

export function isPatch(text: string): boolean {
	return /^\s*\*\*\* Begin Patch/.test(text);
}

/** Reads the files of an `apply_patch` text or a unified diff. Their content is data. */
export function readPatch(reading: Reading, text: string, cwd?: string): void {
	const headers = [...text.matchAll(FILE_HEADER)];
	for (const [at, header] of headers.entries()) {
		const [, operation, path, before, after] = header;
		const content = text.slice(header.index, headers[at + 1]?.index);
		const deletes = operation === 'Delete File' || after === '/dev/null';
		const file = path ?? (deletes ? before : after);
		reading.file(deletes ? 'delete' : 'write', file.trim(), { cwd, content });
	}
}
