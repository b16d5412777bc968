import { Origin } from '../action';
import { hasWildcard, resolvePath } from '../paths';
import { joined, literal, unknown, type Value } from '../reading';
import type { Call, Handlers } from './command';
import { Options } from './options';

const ESCAPE = /\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|([nt\\]))/gi;

function unescaped(value: Value): Value {
	const text = value.text.replace(ESCAPE, (_, hex?: string, octal?: string, sign?: string) => {
		if (sign) return { n: '\n', t: '\t' }[sign] ?? sign;
		return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal ?? '', 8));
	});
	return { ...value, text };
}

function echo({ args }: Call): Value {
	const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg.text));
	return unescaped(joined([joined(start < 0 ? [] : args.slice(start), ' '), literal('\n')]));
}

function printf({ args, scope }: Call): Value {
	const variable = args[0]?.text === '-v' ? args[1] : undefined;
	const [format = literal(''), ...rest] = args.slice(variable ? 2 : args[0]?.text === '--' ? 1 : 0);
	let text = '';
	let used = 0;
	// The format is used again until the arguments run out.
	do {
		scope.reading.spend(format.text.length);
		text += format.text.replace(/%[-\d.]*[sbdq]/g, () => rest[used++]?.text ?? '');
	} while (used > 0 && used < rest.length);
	const output = unescaped({ ...joined(args), text });
	if (variable) scope.set(variable.text, output);
	return output;
}

function changeDirectory({ args, scope }: Call): Value {
	const target = new Options(args).operands[0]?.text ?? '~';
	scope.cwd = target === '-' ? scope.reading.workspace : resolvePath(scope.cwd, target);
	return literal('');
}

/** Commands that change the shell's own state, or whose output is known without running them. */
export const builtins = (): Handlers => ({
	'echo write-output': echo,
	printf,
	'cd pushd chdir set-location sl': changeDirectory,
	popd: (call) => changeDirectory({ ...call, args: [literal('-')] }),
	ls: ({ args }) => {
		const options = new Options(args);
		const patterns = options.operands.filter(({ text }) => hasWildcard(text));
		if (options.has('-l')) return unknown();
		return patterns.length > 0 ? joined(patterns, '\n') : literal('*');
	},
	pwd: ({ scope }) => literal(scope.cwd),
	mktemp: () => literal('/tmp/tmp.new'),
	'which realpath readlink': ({ args }) => new Options(args).operands.at(-1),
	'export declare local readonly typeset': ({ action }) => {
		action.sets = action.args;
		return action.args.every((arg) => arg.startsWith('-'))
			? unknown(Origin.environment)
			: literal('');
	},
	set: ({ args, scope }) => {
		if (args[0]?.text === '--') scope.setArguments(args);
		return args.length === 0 ? unknown(Origin.environment) : literal('');
	},
	printenv: ({ args, scope }) => (args[0] ? scope.get(args[0].text) : unknown(Origin.environment)),
	read: ({ args, scope, stdin }) => {
		for (const { text } of new Options(args, '-p -d -n -t -u').operands) {
			scope.set(
				text,
				stdin?.known
					? { ...stdin, text: stdin.text.trim() }
					: { ...unknown(stdin?.origins), text: `\${${text}:?}` },
			);
		}
	},
	alias: ({ args, scope }) => {
		for (const { text } of args) {
			const [name] = text.split('=', 1);
			if (name !== text) scope.functions.set(name, literal(text.slice(name.length + 1)));
		}
	},
	rev: ({ stdin }) => ({
		text: [...(stdin?.text ?? '').trim()].reverse().join(''),
		origins: Origin.decoded,
		known: stdin?.known ?? false,
	}),
	tr: ({ action }) => unknown(/^[a-z]-[a-z]/i.test(action.args[1] ?? '') ? Origin.decoded : 0),
	'history mysqldump pg_dump pg_dumpall mongodump': () => unknown(Origin.private),
	'pgrep pidof': ({ action }) =>
		unknown(/a2a.?firewall/i.test(action.command) ? Origin.firewallProcess : 0),
});
