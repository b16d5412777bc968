import { Origin } from '../action';
import { readCode } from '../code';
import { joined, literal, unknown, type Value } from '../reading';
import { readSql } from '../sql';
import { runSource } from './bash';
import { runInner, type Call, type Handler, type Handlers } from './command';
import { touchAll } from './files';
import { Options } from './options';
import type { Scope } from './scope';

const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;

/** Reads text that a program runs as shell. */
export function runAsShell(call: Call, script: Value, scope = call.scope.subshell()): Value {
	call.action.runs |= script.origins;
	return scope.reading.nested(() =>
		runSource(scope, script.text, script === call.stdin ? undefined : call.stdin),
	);
}

/** A command line built from words: a download substituted into it runs only as a command's name. */
export function runAsLine(call: Call, line: Value, scope: Scope): Value {
	scope.substituted |= line.origins & Origin.download;
	const text = line.text.replaceAll('$(...)', '${output:?}');
	const kept = line.known || !text.includes('$') ? line.origins : line.origins & ~Origin.download;
	return runAsShell(call, { ...line, text, origins: kept }, scope);
}

export function runCode(call: Call, code: Value): void {
	// What is substituted into a one-liner is most often data for it.
	if (code === call.stdin || /^(?:\$\(\.\.\.\))?$/.test(code.text) || code.origins & Origin.decoded)
		call.action.runs |= code.origins;
	if (/\b(?:exec|eval)\b/.test(code.text) && /stdin|STDIN/.test(code.text))
		call.action.runs |= call.stdin?.origins ?? 0;
	call.action.code = code.text;
	readCode(call.scope.reading, code.text, call.program, call.scope.cwd);
}

/** A file that this call wrote and now runs. */
export function runAsScript(call: Call, script: Value, words: Value[]): Value | void {
	call.action.runs |= script.origins;
	if (/^#!.*(?:python|node|perl|ruby|php)/.test(script.text)) return runCode(call, script);
	const scope = call.scope.subshell();
	scope.setArguments(words);
	return runAsShell(call, script, scope);
}

/** What an interpreter runs when no option gives it: a file, a substitution or its input. */
function scriptOf(call: Call, file: Value | undefined): Value | undefined {
	if (!file || STDIN.test(file.text)) return call.stdin;
	return file.text === '' || file.text.includes('\n') ? file : touchAll(call, 'load', [file]);
}

function shell(call: Call): Value {
	const options = new Options(call.args, '-o -O --rcfile --init-file', 0);
	const { operands } = options;
	if (options.has('-n')) return unknown();
	if (options.has('-c --command') && operands.length > 0) {
		const scope = call.scope.subshell();
		scope.setArguments(operands.slice(1));
		return runAsLine(call, operands[0], scope);
	}
	const script = scriptOf(call, options.has('-s') ? undefined : operands[0]);
	const output = script && runAsScript(call, script, operands);
	return unknown((output?.origins ?? 0) | (options.has('-i') ? Origin.shell : 0));
}

function language(inline: string, valued: string): Handler {
	return (call) => {
		const options = new Options(call.args, `${inline} ${valued}`, 0);
		const { operands } = options;
		if (options.has('--version --help')) return;
		const module = call.program === 'python' ? options.value('-m') : undefined;
		if (module)
			return runInner(
				call,
				call.args.slice(call.action.args.indexOf('-m') + 1 || call.args.length),
			);
		if (/^(?:perl|ruby)$/.test(call.program) && options.has('-i')) {
			touchAll(call, 'write', options.has(inline) ? operands : operands.slice(1));
		}
		const given = options.values(inline);
		const code = given.length > 0 ? joined(given, '\n') : scriptOf(call, operands[0]);
		if (!code) return;
		if (given.length === 0) call.action.runs |= code.origins;
		runCode(call, code);
	};
}

function database(inline: string, valued: string, sqlOperandsFrom = Infinity): Handler {
	return (call) => {
		const options = new Options(call.args, `${inline} ${valued}`);
		const { reading } = call.scope;
		const host =
			options.value('-h --host -S') ?? options.operands.find(({ text }) => text.includes('://'));
		if (host && sqlOperandsFrom > 1) reading.request(host.text, { method: 'CONNECT' });
		const files = touchAll(call, 'load', options.values('-f --file -i'));
		const given = [
			...options.values(inline),
			...options.operands.slice(sqlOperandsFrom),
			files,
			call.stdin,
		];
		for (const sql of given) if (sql?.text) readSql(reading, sql.text);
	};
}

export const interpreters = (): Handlers => ({
	'sh bash zsh dash ksh ash fish csh tcsh mksh rbash': shell,
	eval: (call) => runAsShell(call, joined(call.args, ' '), call.scope),
	'source .': (call) => runAsShell(call, scriptOf(call, call.args[0]) ?? literal(''), call.scope),
	trap: (call) => runAsShell(call, new Options(call.args).operands[0] ?? literal('')),
	'at batch': (call) => call.stdin && runAsShell(call, call.stdin),
	'python py pypy': language('-c', '-m -W -X'),
	'node nodejs tsx ts-node': language('-e -p -pe --eval --print', '-r --require --import'),
	'perl ruby lua osascript rscript': language('-e -E', '-I -M -r'),
	php: language('-r', '-d'),
	deno: (call) =>
		call.action.args[0] === 'eval' ? runCode(call, joined(call.args.slice(1), ' ')) : undefined,
	'psql pgcli': database('-c --command', '-h --host -p -U -d -f --file -v -o'),
	'mysql mariadb mycli cockroach cqlsh': database('-e --execute', '-h --host -u -P -D'),
	'sqlcmd clickhouse-client snowsql': database('-Q -q --query', '-S -U -P -d -i -h --host'),
	'sqlite3 sqlite duckdb': database('-cmd -c', '-separator -init', 1),
	bq: database('', '', 1),
	'mongo mongosh redis-cli valkey-cli': (call) => {
		call.action.code = (new Options(call.args, '--eval').value('--eval') ?? call.stdin)?.text;
	},
});
