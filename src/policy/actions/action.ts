/** Where data came from, as bits. They follow it through pipes, variables and files. */
export const Origin = {
	download: 1,
	decoded: 2,
	secret: 4,
	environment: 8,
	socket: 16,
	shell: 32,
	firewallProcess: 64,
	/** Not a key, and still not for strangers: a database dump, a home folder, the list of accounts. */
	private: 128,
} as const;

/** Why a command could not be read: its syntax, or a limit of size or nesting. */
export type Unreadable = 'syntax' | 'limit';

interface Located {
	/** Path of the argument that the action came from, such as `steps[0].cmd`. */
	at: string;
}

/** One program with its arguments, after quotes, known variables and wrappers are resolved. */
export interface ShellAction extends Located {
	type: 'shell';
	command: string;
	/** Lower case, with no folder and no `.exe`. */
	program: string;
	args: string[];
	cwd: string;
	/** `Origin` bits of its input and arguments. */
	receives: number;
	/** `Origin` bits of the text that it runs as code. */
	runs: number;
	/** It is given input, by a pipe or a redirection. */
	fed?: boolean;
	/** What it does to files is known, and stands in actions of its own. */
	understood?: boolean;
	/** Variables that are set for this command. */
	sets?: string[];
	/** Source text for an interpreter other than a shell. */
	code?: string;
	/** A function that starts copies of itself side by side. */
	multiplies?: boolean;
	unreadable?: Unreadable;
}

export interface SqlAction extends Located {
	type: 'sql';
	statement: string;
	/** Upper-case words and signs, without comments. A string keeps its opening quote. */
	tokens: string[];
}

/** `copy` and `load` read a file without showing it; `move` is the source of a move. */
export type FileEffect = 'read' | 'copy' | 'load' | 'write' | 'delete' | 'move' | 'permissions';

export interface FileAction extends Located {
	type: 'file_read' | 'file_write';
	/** With forward slashes, resolved against the working directory where that is known. */
	path: string;
	/** The path as the call spelled it. */
	spelled: string;
	effect: FileEffect;
	/** All that lies below the path is affected too. */
	recursive: boolean;
	/** The working directory of the call; `.` when it is not known. */
	workspace: string;
	/** The program that acts; empty for a file tool. */
	program: string;
	/** What is written, where that is known. */
	content?: string;
}

export interface NetworkAction extends Located {
	type: 'network';
	url: string;
	/** Lower case; an IP address in its canonical spelling, without brackets. */
	host: string;
	method: string;
	/** A body, an upload or a writing method. */
	sendsData: boolean;
	/** `Origin` bits of what is sent. */
	sends: number;
}

export type Action = ShellAction | SqlAction | FileAction | NetworkAction;

/** An action as users' conditions see it: every key is present, empty where it does not apply. */
export interface PolicyAction {
	type: Action['type'];
	command: string;
	program: string;
	args: string[];
	statement: string;
	path: string;
	host: string;
	url: string;
	method: string;
}

export function actionForPolicy(action: Action): PolicyAction {
	const known: Partial<PolicyAction> = action;
	return {
		type: action.type,
		command: known.command ?? '',
		program: known.program ?? '',
		args: known.args ?? [],
		statement: known.statement ?? '',
		path: known.path ?? '',
		host: known.host ?? '',
		url: known.url ?? '',
		method: known.method ?? '',
	};
}
