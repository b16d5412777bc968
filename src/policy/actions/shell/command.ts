import type { ShellAction } from '../action';
import { resolvePath } from '../paths';
import { originsOf, unknown, type Value } from '../reading';
import { runAsScript } from './interpreters';
import { handlerFor, programName, touchesKnownFiles } from './programs';
import type { Scope } from './scope';
import { runWrapped } from './wrappers';

/** One program about to run. */
export interface Call {
	scope: Scope;
	program: string;
	args: Value[];
	stdin?: Value;
	action: ShellAction;
}

/** Records what a program does, and gives what it prints where more is known than by default. */
export type Handler = (call: Call) => Value | void;

/** Each key lists program names, separated by spaces. */
export type Handlers = Record<string, Handler>;

export function runCommand(scope: Scope, words: Value[], stdin?: Value, sets?: string[]): Value {
	if (words.length === 0) return unknown();
	const { reading } = scope;
	const [name, ...args] = words;
	const texts = words.map((word) => word.text);
	const command = texts.join(' ');
	reading.spend(command.length >> 2, words.length);
	const program = programName(name, texts);
	const receives = originsOf(args) | (stdin?.origins ?? 0);
	const action = reading.shell({
		command,
		program,
		args: texts.slice(1),
		cwd: scope.cwd,
		receives,
		runs: name.origins,
		sets,
		fed: stdin !== undefined,
		understood: touchesKnownFiles(program),
	});
	const call: Call = { scope, program, args, stdin, action };

	const script = /[/\\]/.test(name.text) && reading.written?.get(resolvePath(scope.cwd, name.text));
	if (script) runAsScript(call, script, words);
	const wrapper = reading.wrappers
		.map((own) => own.trim().split(/\s+/))
		.find(
			([first, ...rest]) =>
				programName({ ...name, text: first }, []) === program &&
				rest.every((word, at) => word === texts[at + 1]),
		);
	const output = wrapper
		? runWrapped({ ...call, args: args.slice(wrapper.length - 1) })
		: handlerFor(program)?.(call);
	return output
		? { ...output, origins: output.origins | action.receives }
		: unknown(action.receives);
}

/** Runs the command that another one starts. */
export function runInner(call: Call, words: Value[], scope = call.scope): Value {
	return scope.reading.nested(() => runCommand(scope, words, call.stdin));
}
