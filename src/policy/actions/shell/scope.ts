import type { Function as FunctionNode } from 'unbash';
import type { FileEffect } from '../action';
import { Origin } from '../action';
import { originOfFile } from '../secret-files';
import { joined, literal, unknown, type FileDetails, type Reading, type Value } from '../reading';

const WELL_KNOWN_VARIABLES = new Map(
	Object.entries({
		HOME: '~',
		USERPROFILE: '~',
		HOMEPATH: '~',
		APPDATA: '~/AppData/Roaming',
		LOCALAPPDATA: '~/AppData/Local',
		XDG_CONFIG_HOME: '~/.config',
		N8N_USER_FOLDER: '~',
		A2A_FIREWALL_HOME: '~/.n8n/a2a-firewall',
		CLAUDE_CONFIG_DIR: '~/.claude',
		CODEX_HOME: '~/.codex',
		HISTFILE: '~/.bash_history',
		PROFILE: '~/Documents/PowerShell/profile.ps1',
		SYSTEMROOT: 'C:/Windows',
		WINDIR: 'C:/Windows',
		SYSTEMDRIVE: 'C:',
		PROGRAMFILES: 'C:/Program Files',
		TMPDIR: '/tmp',
		TEMP: '/tmp',
		SHELL: '/bin/sh',
		IFS: ' ',
	}),
);

// Keys that go in a header, and so have no business in a body or a URL.
const SECRET_VARIABLE =
	/^(?:AWS_SECRET_ACCESS_KEY|AWS_SESSION_TOKEN|(?:GITHUB|GH|NPM)_TOKEN|(?:OPENAI|ANTHROPIC)_API_KEY|STRIPE_SECRET_KEY|N8N_ENCRYPTION_KEY|\w*PRIVATE_KEY)$/;

const STREAMS = /^(?:-|\/dev\/(?:null|stdin|stdout|stderr|tty|fd\/\d+))$/;

/** The state of one shell: its working directory, variables and functions. */
export class Scope {
	/** What is read here goes into variables, not onto the screen. */
	loadsOnly = false;
	/** `Origin` bits of the unknown text that was substituted into the script being read. */
	substituted = 0;
	/** What the command being expanded is fed, which its substitutions can read. */
	input?: Value;
	private variables?: Map<string, Value>;

	constructor(
		readonly reading: Reading,
		public cwd: string,
		/** The text may not be shell at all, so a syntax error is no finding. */
		readonly lenient = false,
		readonly functions = new Map<string, FunctionNode | Value>(),
		private readonly parent?: Scope,
	) {}

	subshell(cwd = this.cwd): Scope {
		const scope = new Scope(this.reading, cwd, this.lenient, this.functions, this);
		scope.loadsOnly = this.loadsOnly;
		scope.substituted = this.substituted;
		return scope;
	}

	set(name: string, value: Value): void {
		(this.variables ??= new Map()).set(name, value);
	}

	setArguments(values: Value[]): void {
		values.slice(0, 10).forEach((value, index) => this.set(String(index), value));
		for (const all of '@*') this.set(all, joined(values.slice(1), ' '));
	}

	private assigned(name: string): Value | undefined {
		return this.variables?.get(name) ?? this.parent?.assigned(name);
	}

	get(name: string): Value {
		const value = this.assigned(name);
		if (value) return value;
		const text = /^(?:PWD|CLAUDE_PROJECT_DIR)$/.test(name)
			? this.cwd
			: WELL_KNOWN_VARIABLES.get(name);
		if (text !== undefined) return literal(text);
		return {
			text: `$${name}`,
			origins: SECRET_VARIABLE.test(name) ? Origin.secret : this.substituted,
			known: false,
		};
	}

	/** Records what a program does to a file, and gives what is known of the file's content. */
	touch(effect: FileEffect, file: Value, details: FileDetails = {}): Value {
		// A process substitution stands for its command's output.
		if (file.text === '' || STREAMS.test(file.text)) return unknown(file.origins);
		const socket = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(file.text);
		if (socket) {
			this.reading.request(socket[1], {
				method: 'CONNECT',
				sendsData: effect === 'write',
				sends: file.origins,
			});
			return unknown(Origin.socket);
		}
		const shown = effect === 'read' && this.loadsOnly ? 'load' : effect;
		const { path } = this.reading.file(shown, file.text, { ...details, cwd: this.cwd });
		return this.reading.written?.get(path) ?? unknown(effect === 'write' ? 0 : originOfFile(path));
	}

	write(
		file: Value,
		content: Value,
		{ appends, ...details }: FileDetails & { appends?: boolean } = {},
	): void {
		const { reading } = this;
		const count = reading.actions.length;
		const target = { ...file, origins: content.origins };
		const before = this.touch('write', target, {
			...details,
			content: content.known || details.program === 'echo' ? content.text : undefined,
		});
		const action = reading.actions[count];
		if (action?.type !== 'file_write') return;
		reading.spend(appends ? before.text.length : 0);
		(reading.written ??= new Map()).set(action.path, appends ? joined([before, content]) : content);
	}
}
