import type { Action, FileAction, FileEffect, NetworkAction, ShellAction } from './action';
import { hostOf } from './address';
import { resolvePath } from './paths';

/** What one call may hold. Past any of these it is held for review, not read in part. */
export const LIMITS = {
	shellCharacters: 100_000,
	/** All text of a call that is parsed or expanded: shell, SQL and code. */
	characters: 500_000,
	actions: 2_000,
	words: 6_000,
	/** Operators, quotes and line breaks of a shell command, up to its first heredoc. */
	signs: 12_000,
	nesting: 32,
	pathCharacters: 4_096,
} as const;

export class LimitReached extends Error {}

/** Text as far as it is known. What is not known stays as it was spelled, such as `$NAME`. */
export interface Value {
	text: string;
	/** `Origin` bits. */
	origins: number;
	known: boolean;
}

export const literal = (text: string): Value => ({ text, origins: 0, known: true });
export const unknown = (origins = 0): Value => ({ text: '', origins, known: false });
export const originsOf = (values: readonly Value[]): number =>
	values.reduce((origins, value) => origins | value.origins, 0);

export function joined(values: readonly Value[], separator = ''): Value {
	return {
		text: values.map((value) => value.text).join(separator),
		origins: originsOf(values),
		known: values.every((value) => value.known),
	};
}

export type FileDetails = Partial<Pick<FileAction, 'recursive' | 'program' | 'content'>> & {
	cwd?: string;
};
export type RequestDetails = Partial<Pick<NetworkAction, 'method' | 'sendsData' | 'sends'>>;

/** Collects the actions of one tool call, and keeps the work within `LIMITS`. */
export class Reading {
	readonly actions: Action[] = [];
	readonly workspace: string;
	/** The argument being read. */
	at = '';
	/** What this call has written so far, so that a script is read when it is then run. */
	written?: Map<string, Value>;
	private characters = 0;
	private words = 0;
	private depth = 0;

	constructor(
		cwd: string | undefined,
		readonly wrappers: readonly string[],
	) {
		this.workspace = cwd ? resolvePath('.', cwd) : '.';
	}

	spend(characters: number, words = 0): void {
		this.characters += characters;
		this.words += words;
		if (this.characters > LIMITS.characters || this.words > LIMITS.words) throw new LimitReached();
	}

	nested<Result>(read: () => Result): Result {
		if (++this.depth > LIMITS.nesting) throw new LimitReached();
		const result = read();
		this.depth--;
		return result;
	}

	add<Added extends Action>(action: Added): Added {
		// The one action past the limit is the one that says so.
		if (this.actions.length >= LIMITS.actions && !('unreadable' in action))
			throw new LimitReached();
		this.actions.push(action);
		return action;
	}

	shell(details: Partial<ShellAction>): ShellAction {
		return this.add({
			type: 'shell',
			at: this.at,
			command: '',
			program: '',
			args: [],
			cwd: this.workspace,
			receives: 0,
			runs: 0,
			...details,
		});
	}

	file(effect: FileEffect, spelled: string, details: FileDetails = {}): FileAction {
		const path = resolvePath(details.cwd ?? this.workspace, spelled);
		if (path.length > LIMITS.pathCharacters) throw new LimitReached();
		this.spend(path.length);
		const reads = effect === 'read' || effect === 'copy' || effect === 'load';
		return this.add({
			type: reads ? 'file_read' : 'file_write',
			at: this.at,
			path,
			spelled,
			effect,
			recursive: details.recursive ?? false,
			workspace: this.workspace,
			program: details.program ?? '',
			content: details.content,
		});
	}

	/** A `file:` URL is a read. A target with no host is no action. */
	request(url: string, details: RequestDetails = {}): void {
		const file = /^\s*file:(?:\/\/[^/]*)?(?:\/(?=[a-z]:))?(.*)/i.exec(url);
		if (file) return void this.file('read', percentDecoded(file[1]));
		const host = hostOf(url);
		if (!host) return;
		const method = details.method?.trim().toUpperCase() || (details.sendsData ? 'POST' : 'GET');
		const sendsData = Boolean(details.sendsData) || /^(?:POST|PUT|PATCH|DELETE)$/.test(method);
		this.add({
			type: 'network',
			at: this.at,
			url,
			host,
			method,
			sendsData,
			sends: details.sends ?? 0,
		});
	}
}

/** Undoes one or two rounds of URL encoding of ASCII characters. */
export function percentDecoded(text: string): string {
	return text.replace(/%(?:25)?([0-7][\da-f])/gi, (_, hex: string) =>
		String.fromCharCode(parseInt(hex, 16)),
	);
}
