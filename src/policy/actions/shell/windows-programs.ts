import { Origin } from '../action';
import { joined, literal, unknown, type Value } from '../reading';
import { readSql } from '../sql';
import { runInner, type Call, type Handlers } from './command';
import { copy, touchAll } from './files';
import { transfer } from './network';
import { readWindows } from './windows';

/** PowerShell and cmd give their own meaning to names that POSIX programs have too. */
export function cmdletFor(name: string, isCmd: boolean): string {
	const lower = name.toLowerCase();
	if (lower === 'rm' || lower === 'rmdir') return 'remove-item';
	if (lower === 'type') return 'get-content';
	if (isCmd) return name.replace(/^@/, '');
	return lower === 'ls' || lower === 'dir' ? 'get-childitem' : name;
}

const VALUED =
	/^-(?:path|literalpath|filepath|destination|newname|value|encoding|filter|include|exclude|itemtype|uri|method|body|infile|outfile|headers|contenttype|query|erroraction|ea|argumentlist|verb|totalcount|tail|pattern)$/;

/** A cmdlet's arguments: names in any letter case, switches shortened at will. */
class Parameters {
	readonly operands: Value[] = [];
	private readonly named = new Map<string, Value>();

	constructor(args: Value[]) {
		for (let at = 0; at < args.length; at++) {
			const name = args[at].text.toLowerCase();
			if (VALUED.test(name)) this.named.set(name.slice(1), args[++at] ?? literal(''));
			else if (/^(?:-\w|\/[a-z](?:$|[/:]))/.test(name)) this.named.set(name, args[at]);
			else this.operands.push(args[at]);
		}
	}

	get(...names: string[]): Value[] {
		return names.flatMap((name) => this.named.get(name) ?? []);
	}

	has(pattern: RegExp): boolean {
		return [...this.named.keys()].some((name) => pattern.test(name));
	}

	get paths(): Value[] {
		return [...this.get('path', 'literalpath', 'filepath'), ...this.operands];
	}

	get recursive(): boolean {
		return this.has(/^-(?:r(?:e\w*|f)?|fr)(?::\$true)?$|\/s\b/);
	}
}

function remove(call: Call): void {
	const parameters = new Parameters(call.args);
	if (parameters.has(/^-whatif$/)) return;
	const piped = call.stdin?.text ? [call.stdin] : [];
	const [narrowing] = parameters.get('filter', 'include');
	const paths = (parameters.paths.length > 0 ? parameters.paths : piped).map((path) =>
		narrowing ? joined([path, narrowing], '/') : path,
	);
	touchAll(call, 'delete', paths, parameters.recursive || piped.length > 0);
}

function list(call: Call): Value {
	const parameters = new Parameters(call.args);
	const [folder = literal('.'), pattern = literal('*')] = parameters.paths;
	if (/^env:/i.test(folder.text)) return unknown(Origin.environment);
	return joined([folder, parameters.get('filter', 'include')[0] ?? pattern], '/');
}

function request(call: Call): Value {
	const parameters = new Parameters(call.args);
	const uploads = parameters.get('infile').map((file) => touchAll(call, 'copy', [file]));
	return transfer(call, {
		urls: [...parameters.get('uri'), ...parameters.operands].slice(0, 1),
		method: parameters.get('method')[0]?.text,
		sent: [...parameters.get('body'), ...uploads, ...(call.stdin ? [call.stdin] : [])],
		saveTo: parameters.get('outfile'),
	});
}

function runText(call: Call, script: Value | undefined, isCmd = false): Value {
	call.action.runs |= script?.origins ?? 0;
	return readWindows(call.scope.subshell(), script?.text ?? '', isCmd);
}

function powershell(call: Call): Value {
	const { args } = call;
	for (let at = 0; at < args.length; at++) {
		const name = args[at].text.toLowerCase().replace(/^\//, '-');
		if (name === '-ec' || (name.length > 1 && '-encodedcommand'.startsWith(name))) {
			const text = Buffer.from(args[at + 1]?.text ?? '', 'base64').toString('utf16le');
			return runText(call, { text, origins: Origin.decoded, known: true });
		}
		if (/^-f(?:ile)?$/.test(name))
			return runText(call, touchAll(call, 'load', args.slice(at + 1, at + 2)));
		if (/^-(?:ex\w*|ep|w\w*|v\w*)$/.test(name)) at++;
		else if (!name.startsWith('-')) return runText(call, joined(args.slice(at), ' '));
	}
	return runText(call, call.stdin);
}

export const windowsPrograms = (): Handlers => ({
	'powershell pwsh': powershell,
	cmd: (call) => {
		const at = call.action.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
		return runText(call, at < 0 ? call.stdin : joined(call.args.slice(at + 1), ' '), true);
	},
	'iex invoke-expression': (call) =>
		runText(call, joined([...new Parameters(call.args).operands, call.stdin ?? literal('')], ' ')),
	'start-process start saps': (call) => {
		const parameters = new Parameters(call.args);
		const words = parameters
			.get('argumentlist')
			.flatMap(({ text }) => text.split(' ').map(literal));
		const [program, ...rest] = parameters.paths;
		return (
			program &&
			runInner(call, [{ ...program, text: program.text.replaceAll('\\', '/') }, ...words, ...rest])
		);
	},
	'remove-item ri del erase rd': remove,
	'get-childitem gci': list,
	'get-content gc': (call) => touchAll(call, 'read', new Parameters(call.args).paths),
	'set-content add-content ac out-file clear-content new-item ni': (call) => {
		const parameters = new Parameters(call.args);
		const [file, content] = [...parameters.paths, ...parameters.get('value')];
		if (file) call.scope.write(file, content ?? call.stdin ?? unknown(), { program: call.program });
	},
	'copy-item copy xcopy robocopy move-item move mi ren rename-item': (call) => {
		const parameters = new Parameters(call.args);
		const [source, target] = [...parameters.paths, ...parameters.get('destination', 'newname')];
		if (source) copy(call, [source], target, parameters.recursive);
	},
	'invoke-webrequest iwr invoke-restmethod irm': request,
	'certutil bitsadmin start-bitstransfer mshta regsvr32 msiexec': (call) => {
		const urls = call.args
			.flatMap(({ text }) => /https?:\/\/.+/i.exec(text)?.[0] ?? [])
			.map(literal);
		if (urls.length === 0) return;
		if (/^(?:mshta|regsvr32|msiexec)$/.test(call.program)) call.action.runs |= Origin.download;
		return transfer(call, {
			urls,
			sent: [],
			saveTo: call.args.slice(-1).filter(({ text }) => !text.includes('://')),
		});
	},
	'invoke-sqlcmd': (call) =>
		readSql(call.scope.reading, joined(new Parameters(call.args).get('query')).text),
});
