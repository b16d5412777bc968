import {
	forEachChild,
	parse,
	type Assignment,
	type Command,
	type For,
	type Function as FunctionNode,
	type ParsedScript,
	type Redirection,
	type SyntaxNode,
} from 'unbash';
import { Origin } from '../action';
import {
	joined,
	LimitReached,
	LIMITS,
	literal,
	unknown,
	type Reading,
	type Value,
} from '../reading';
import { runCommand } from './command';
import { Scope } from './scope';
import { expandParts, expandText, expandWord } from './words';

const NOTHING = literal('');
// A loop over more values than this is read for the first, and for those that look like paths.
const LOOP_VALUES = 6;

export function readBash(
	reading: Reading,
	source: string,
	options: { cwd?: string; lenient: boolean },
): void {
	runSource(new Scope(reading, options.cwd ?? reading.workspace, options.lenient), source);
}

/** The parser is slow on very many signs, heredocs or nested substitutions: they are counted first. */
function isTooIntricate(source: string): boolean {
	const [beforeHeredocs, ...heredocs] = source.split('<<', LIMITS.actions + 2);
	if (heredocs.length > LIMITS.actions) return true;
	const isLong = beforeHeredocs.length > LIMITS.signs;
	if (isLong && beforeHeredocs.split(/[|`$;&"\n]/, LIMITS.signs + 1).length > LIMITS.signs)
		return true;
	let depth = 0;
	for (const [sign] of source.matchAll(/[$<>]\(|\$\{|[)}]|\\.|(['"])[)}]+\1/g)) {
		if (sign.length === 1) depth = Math.max(0, depth - 1);
		else if ('$<>'.includes(sign[0])) depth++;
		if (depth > LIMITS.nesting) return true;
	}
	return false;
}

/** Reads shell text, and gives what is known of its output. */
export function runSource(scope: Scope, source: string, stdin?: Value): Value {
	if (source.length > LIMITS.shellCharacters || isTooIntricate(source)) throw new LimitReached();
	scope.reading.spend(source.length);
	return runScript(scope, parse(source.replace(/^\ufeff|\r(?=\n|$)|\0/g, '')), stdin);
}

export function runScript(scope: Scope, script: ParsedScript | undefined, stdin?: Value): Value {
	if (!script) throw new LimitReached();
	// The parser scans a substitution again for each one around it.
	scope.reading.spend(script.end - script.pos);
	// A shell runs all that comes before a syntax error, so the partial tree is read as well.
	if (script.errors?.length && !scope.lenient) scope.reading.shell({ unreadable: 'syntax' });
	return visitChildren(scope, script, stdin);
}

export function visitChildren(scope: Scope, node: SyntaxNode, stdin?: Value): Value {
	const outputs: Value[] = [];
	scope.reading.nested(() =>
		forEachChild(node, (child) => outputs.push(visit(scope, child, stdin))),
	);
	return outputs.length === 1 ? outputs[0] : joined(outputs);
}

function visit(scope: Scope, node: SyntaxNode, stdin?: Value): Value {
	scope.reading.spend(8);
	switch (node.type) {
		case 'Statement':
			return visit(scope, node.command, stdin);
		case 'Command':
			return runSimple(scope, node, stdin);
		case 'Pipeline':
			return (
				node.commands.reduce<Value | undefined>(
					(input, command) => visit(scope.subshell(), command, input),
					stdin,
				) ?? NOTHING
			);
		case 'Subshell':
			return visit(scope.subshell(), node.body, stdin);
		case 'Redirected':
			return redirected(scope, node.redirects, stdin, (input) => visit(scope, node.command, input));
		case 'For':
			return runLoop(scope, node, stdin);
		case 'Function':
			return define(scope, node);
		case 'Word':
			expandText(scope, node);
			return NOTHING;
		case 'CommandExpansion':
		case 'ProcessSubstitution':
		case 'ArithmeticCommandExpansion':
			return runScript(scope.subshell(), node.script);
		default:
			return visitChildren(scope, node, stdin);
	}
}

function runLoop(scope: Scope, loop: For, stdin?: Value): Value {
	const all = loop.wordlist?.flatMap((word) => expandWord(scope, word)) ?? [];
	const values = all.filter(
		(value, index) => all.length <= LOOP_VALUES || index === 0 || /^[/~.]/.test(value.text),
	);
	const outputs = (values.length > 0 ? values : [scope.get('1')]).map((value) => {
		scope.set(loop.name.value, value);
		return visit(scope, loop.body, stdin);
	});
	return joined(outputs);
}

function define(scope: Scope, definition: FunctionNode): Value {
	const name = definition.name.value;
	let calls = 0;
	const count = (node: SyntaxNode, sideBySide: boolean): void => {
		scope.reading.spend(8);
		if (node.type !== 'Command') {
			const forks =
				node.type === 'Pipeline' || (node.type === 'Statement' && node.background === true);
			forEachChild(node, (child) => count(child, sideBySide || forks));
		} else if (sideBySide && node.name?.value === name && node.args.length === 0) calls++;
	};
	count(definition.body, false);
	if (calls > 0) scope.reading.shell({ command: name, multiplies: true });
	// The body is read here, because the shell may outlive this call, and again where it is called.
	scope.functions.delete(name);
	visit(scope.subshell(), definition.body);
	scope.functions.set(name, definition);
	return NOTHING;
}

function assign(scope: Scope, { name, value, append }: Assignment, target: Scope): Value {
	const assigned =
		value.type === 'Word'
			? expandText(scope, value)
			: joined(
					value.elements.flatMap((word) => expandWord(scope, word)),
					' ',
				);
	const text = assigned.known || assigned.text !== '$(...)' ? assigned.text : `\${${name}:?}`;
	const before = append ? [scope.get(name)] : [];
	target.set(name, joined([...before, { ...assigned, text }]));
	return { ...assigned, text: `${name}=${assigned.text}` };
}

function runSimple(scope: Scope, command: Command, stdin?: Value): Value {
	const { name } = command;
	if (command.suffix.length > LIMITS.words) throw new LimitReached();
	scope.input = stdin;
	const assignments = command.prefix.filter((node) => node.type === 'Assignment');
	const inner = name && assignments.length > 0 ? scope.subshell() : scope;
	const loader = /^(?:export|env|eval)$/.test(name?.value ?? '')
		? Object.assign(scope.subshell(), { loadsOnly: true })
		: scope;
	const sets = assignments.map((assignment) => assign(scope, assignment, inner).text);
	const words = (name ? [name, ...command.args] : []).flatMap((word) =>
		word.type === 'Word' ? expandWord(loader, word) : assign(scope, word, scope),
	);
	const output = redirected(
		scope,
		command.redirects,
		stdin,
		(input) => {
			if (words.length > 0)
				return callFunction(inner, words, input) ?? runCommand(inner, words, input, sets);
			if (sets.length > 0) scope.reading.shell({ command: sets.join(' '), sets });
			return input ?? NOTHING;
		},
		words[0]?.text,
	);
	// `>(command)` is fed what this command writes.
	for (const node of command.suffix) {
		const word = node.type === 'Redirect' ? node.target : node;
		const part = word?.type === 'Word' && word.text.startsWith('>(') ? word.parts?.[0] : undefined;
		if (part?.type === 'ProcessSubstitution') runScript(scope.subshell(), part.script, output);
	}
	return output;
}

function callFunction(scope: Scope, words: Value[], stdin?: Value): Value | undefined {
	const name = words[0].text;
	const definition = scope.functions.get(name);
	if (!definition) return undefined;
	// Taken out while it runs, so that recursion ends. Its definition may never have been reached.
	scope.functions.delete(name);
	runCommand(scope, words, stdin);
	const inner = scope.subshell();
	inner.setArguments(words);
	const output =
		'body' in definition
			? visit(inner, definition.body, stdin)
			: runSource(inner, `${definition.text} "$@"`, stdin);
	scope.functions.set(name, definition);
	return output;
}

function redirected(
	scope: Scope,
	redirects: readonly Redirection[],
	stdin: Value | undefined,
	run: (stdin?: Value) => Value,
	program = '',
): Value {
	if (redirects.length === 0) return run(stdin);
	let input = stdin;
	const outputs: [Value, boolean][] = [];
	for (const redirect of redirects) {
		if (redirect.type === 'HereDoc') {
			input = redirect.body.parts
				? expandParts(scope, redirect.body.parts)
				: literal(redirect.body.text);
		} else if (redirect.target) {
			const target = expandText(scope, redirect.target);
			const { operator } = redirect;
			if (operator === '<<<' || redirect.target.text.startsWith('<(')) input = target;
			else if (operator.endsWith('&') && /^[\d-]+$/.test(target.text))
				input = scope.get(`&${target.text}`).origins ? unknown(Origin.socket) : input;
			else if (operator.startsWith('<')) input = scope.touch('read', target, { program });
			else if (!redirect.target.text.startsWith('>('))
				outputs.push([target, operator.endsWith('>>')]);
			if (!/^\/dev\/(?:tcp|udp)\//.test(target.text)) continue;
			input = joined([input ?? NOTHING, unknown(Origin.socket)]);
			if (redirect.descriptor?.type === 'FileDescriptor')
				scope.set(`&${redirect.descriptor.value}`, input);
		}
	}
	const output = run(input);
	for (const [file, appends] of outputs) scope.write(file, output, { program, appends });
	return outputs.length > 0 ? { ...output, known: false } : output;
}
