import type { FileEffect } from './action';
import { looksLikeCode } from './guess';
import { literal, type Reading } from './reading';
import { readBash } from './shell/bash';
import { runCommand } from './shell/command';
import { Scope } from './shell/scope';
import { readSql } from './sql';

const TOKEN =
	/"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|`[^`]*`?|(?:#|\/\/) .*|[\w$]+|\S/g;

const RUNS =
	/^(?:system|popen|Popen|exec|execSync|execFile|execFileSync|execa|spawn|spawnSync|run|call|check_call|check_output|getoutput|getstatusoutput|shell_exec|passthru|execv?p?|Command|script)$/;
const QUERIES = /^(?:execute|executescript|query|raw|exec|run|\$(?:execute|query)RawUnsafe)$/;
const REQUESTS =
	/^(?:fetch|urlopen|urlretrieve|Request|get|post|put|patch|delete|request|file_get_contents)$/;
const FILE_CALLS: [RegExp, FileEffect][] = [
	[
		/^(?:rmtree|rm|rmSync|rm_rf|rm_r|remove_dir_all|removeSync|rimraf|rmdirSync|remove|unlink|unlinkSync)$/,
		'delete',
	],
	[/^(?:rename|renameSync|move)$/, 'move'],
	[
		/^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|file_put_contents|write_text|write_bytes|truncate(?:Sync)?)$/,
		'write',
	],
	[
		/^(?:open|read|read(?:Text)?File(?:Sync)?|createReadStream|file_get_contents|read_text|read_bytes|copy|copyfile|copyFileSync)$/,
		'read',
	],
];

const isString = (token: string): boolean => token.length > 1 && `"'\``.includes(token[0]);

function unquoted(token: string): string {
	const quote = /^(?:"""|''')/.test(token) ? 3 : 1;
	return token
		.slice(quote, -quote)
		.replace(/\\([n"'\\])/g, (_, sign) => (sign === 'n' ? '\n' : sign));
}

/** The strings among a call's arguments, with known names looked up and `+` applied. */
function stringArguments(tokens: string[], from: number, names: Map<string, string>): string[] {
	const strings: string[] = [];
	let depth = 0;
	for (let at = from; at < Math.min(tokens.length, from + 60); at++) {
		const token = tokens[at];
		if (token === '(') depth++;
		else if (token === ';' || (token === ')' && --depth <= 0)) break;
		const home = token === 'homedir' || token === 'home' || /^['"]?HOME['"]?$/.test(token);
		const text = home ? '~' : isString(token) ? unquoted(token) : names.get(token);
		if (text === undefined) continue;
		if (tokens[at - 1] === '+') strings.push((strings.pop() ?? '$value') + text);
		else strings.push(text);
		// What is added to a string may be anything.
		const next = tokens[at + 2] ?? '';
		if (tokens[at + 1] === '+' && !isString(next) && !names.has(next))
			strings.push(`${strings.pop()}$value`);
	}
	return strings;
}

function readCall(reading: Reading, name: string, strings: string[], cwd: string): void {
	const [first, second = ''] = strings;
	if (QUERIES.test(name) && /^\s*(?:drop|delete|update|truncate|alter|grant)\s/i.test(first)) {
		readSql(reading, first);
	} else if (/^(?:exec|eval)$/.test(name) && looksLikeCode(first))
		readCode(reading, first, '', cwd);
	else if (RUNS.test(name)) {
		if (strings.length === 1 || first.includes(' '))
			readBash(reading, first, { lenient: true, cwd });
		else runCommand(new Scope(reading, cwd), strings.map(literal));
	} else if (REQUESTS.test(name) && /^\w+:\/\//.test(first)) {
		reading.request(first, { method: /^(?:post|put|patch|delete)$/.test(name) ? name : undefined });
	} else {
		const effect = FILE_CALLS.find(([pattern]) => pattern.test(name))?.[1];
		if (!effect || first.length > 1000) return;
		const path =
			first === '~'
				? strings.filter((part) => !/^(?:[rwa]b?|utf-?8)$/.test(part)).join('/')
				: first;
		const writes = name === 'open' && /^(?:[wax]|r\+)[bt+]*$/.test(second);
		const recursive =
			effect === 'move' || (effect === 'delete' && !/^(?:unlink|remove$)/.test(name));
		reading.file(writes ? 'write' : effect, path, { cwd, recursive, program: name });
	}
}

/**
 * Finds, in Python, JavaScript, Perl, Ruby or PHP, the well-known calls that run a command, touch
 * a file, fetch a URL or send SQL, where their arguments are plain strings.
 */
export function readCode(reading: Reading, code: string, program: string, cwd: string): void {
	reading.spend(code.length * 3);
	const tokens = code.match(TOKEN) ?? [];
	const names = new Map<string, string>();
	const backticksRun = /^(?:perl|ruby|php)/.test(program);
	let lastPath: string[] = [];
	tokens.forEach((token, at) => {
		const next = tokens[at + 1] ?? '';
		if (token[0] === '`' && backticksRun)
			readBash(reading, unquoted(token), { lenient: true, cwd });
		if (!/^[\w$]/.test(token)) return;
		if (next === '=' && isString(tokens[at + 2] ?? '')) names.set(token, unquoted(tokens[at + 2]));
		if (next !== '(' && !isString(next)) return;
		const known = [RUNS, QUERIES, REQUESTS, ...FILE_CALLS.map(([name]) => name)];
		if (token !== 'Path' && token !== 'eval' && !known.some((name) => name.test(token))) return;
		reading.spend(60);
		const ofPath = /^(?:(?:read|write)_(?:text|bytes)|unlink)$/.test(token) && lastPath.length > 0;
		const strings = ofPath ? lastPath : stringArguments(tokens, at + 1, names);
		if (token === 'Path') lastPath = strings;
		else if (strings.length > 0) reading.nested(() => readCall(reading, token, strings, cwd));
	});
}
