import type { ShellAction } from '../actions';

/**
 * A command pattern is a list of terms, separated by spaces. The first lists program names,
 * separated by `|`. Each other term is a regular expression for one whole argument:
 *
 * - operands must come in the order given, and `^term` must be the first operand;
 * - a term that starts with `-` is an option and may stand anywhere, also in a cluster (`-fd`);
 * - `!term` must match no argument.
 *
 * Arguments are compared in lower case, except options of one letter.
 */
interface Term {
	place: 'first' | 'next' | 'anywhere' | 'nowhere';
	pattern: RegExp;
}

export interface CommandWords {
	operands: string[];
	all: string[];
}

// Options that may come before a subcommand and take a value.
const GLOBAL_OPTION =
	/^(?:-[CcnH]|--(?:git-dir|work-tree|namespace|context|kubeconfig|kube-context|profile|region|project|host|home))$/;

export function commandWords({ args }: ShellAction): CommandWords {
	const operands: string[] = [];
	const all = new Set<string>();
	let isValue = false;
	for (const arg of args) {
		// No keyword or option is this long.
		const word = arg.slice(0, 300).toLowerCase();
		if (/^-[a-z\d]+$/i.test(arg)) for (const letter of arg.slice(1, 12)) all.add(`-${letter}`);
		if (arg.length !== 2 || arg[0] !== '-') all.add(word);
		if (arg.startsWith('-')) all.add(arg.length === 2 ? arg : word.split('=', 1)[0]);
		else if (!isValue) operands.push(word);
		// After the subcommand, a short option has the subcommand's own meaning.
		isValue = !isValue && (operands.length === 0 || arg.length > 2) && GLOBAL_OPTION.test(arg);
	}
	return { operands, all: [...all] };
}

function compile(term: string): Term {
	const place = ({ '^': 'first', '!': 'nowhere', '-': 'anywhere' } as const)[term[0]] ?? 'next';
	return { place, pattern: new RegExp(`^(?:${term.replace(/^[!^]/, '')})$`) };
}

export class CommandPattern {
	readonly programs: string[];
	private terms?: Term[];

	constructor(private readonly source: string) {
		this.programs = source.split(' ', 1)[0].split('|');
	}

	matches({ operands, all }: CommandWords): boolean {
		this.terms ??= this.source.split(' ').slice(1).map(compile);
		let from = 0;
		return this.terms.every(({ place, pattern }) => {
			if (place === 'anywhere') return all.some((word) => pattern.test(word));
			if (place === 'nowhere') return !all.some((word) => pattern.test(word));
			from = operands.findIndex((word, at) => at >= from && pattern.test(word)) + 1;
			return place === 'first' ? from === 1 : from > 0;
		});
	}
}

/** Asking for help or for a dry run changes nothing. */
export function onlyRehearses({ args }: ShellAction): boolean {
	const end = args.indexOf('--');
	return args
		.slice(0, end < 0 ? undefined : end)
		.some((arg) =>
			/^(?:--help|--version|--dry-?run(?:=(?:client|server|true))?|-whatif)$/i.test(arg),
		);
}
