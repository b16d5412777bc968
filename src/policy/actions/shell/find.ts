import { joined, literal, unknown, type Value } from '../reading';
import { runInner, type Call, type Handlers } from './command';
import { touchAll } from './files';
import { Options } from './options';

const NARROWING =
	/^-(?:i?name|i?path|i?regex|i?wholename|[acm](?:time|min)|newer\w*|size|empty|user|group|nouser|perm|inum|samefile|xtype|lname)$/;

const substituted = (words: Value[], mark: string, item: Value): Value[] =>
	words.map((word) =>
		word.text.includes(mark)
			? { ...joined([word, item]), text: word.text.replaceAll(mark, () => item.text) }
			: word,
	);

/** What `find` finds, as paths: everything below a root, or a pattern when a test narrows it. */
function found({ args, action }: Call): Value[] {
	const start = action.args.findIndex((arg) => !/^-[HLPEx]$/.test(arg));
	const end = action.args.findIndex((arg, at) => at >= start && /^[-(!]/.test(arg));
	const roots = args.slice(start, end < 0 ? undefined : end);
	const named = action.args.findIndex(
		(arg, at) => /^-i?name$/.test(arg) && !/^(?:!|-not)$/.test(action.args[at - 1]),
	);
	const name = named < 0 ? undefined : action.args[named + 1];
	const narrowed =
		name !== '*' &&
		(action.args.some((arg) => NARROWING.test(arg)) || action.command.includes(' -type l '));
	const leaf = narrowed ? `**/${name ?? '*.some'}` : '*';
	return (roots.length > 0 ? roots : [literal('.')]).map((root) => ({
		...root,
		text: `${root.text}/${leaf}`,
	}));
}

/** `find` hands over every file, so a plain `rm` on them acts on the whole tree. */
const onTree = (words: Value[]): Value[] =>
	/(?:^|\/)(?:rm|unlink|shred|chmod|chown)$/.test(words[0]?.text ?? '')
		? [words[0], literal('-R'), ...words.slice(1)]
		: words;

function find(call: Call): Value {
	const { args, action } = call;
	const files = found(call);
	const outputs = [joined(files, '\n')];
	for (let at = 0; at < args.length; at++) {
		if (action.args[at] === '-delete') touchAll(call, 'delete', files, true);
		if (!/^-(?:exec|ok)(?:dir)?$/.test(action.args[at])) continue;
		const start = ++at;
		while (at < args.length && !/^[;+]$/.test(action.args[at])) at++;
		const words = onTree(args.slice(start, at));
		for (const file of files)
			outputs.push(unknown(runInner(call, substituted(words, '{}', file)).origins));
	}
	return joined(outputs);
}

function xargs(call: Call): Value {
	const options = new Options(
		call.args,
		'-I -J -n -P -L -s -d -a -E -j --max-args --max-procs --delimiter',
		0,
	);
	const listStart = options.operands.findIndex(({ text }) => text === ':::');
	const command = listStart < 0 ? options.operands : options.operands.slice(0, listStart);
	const input =
		listStart < 0 ? (call.stdin ?? unknown()) : joined(options.operands.slice(listStart + 1), '\n');
	const mark = options.value('-I -J')?.text || '{}';
	const replaces = command.some(({ text }) => text.includes(mark));
	const texts = input.known
		? input.text.split(replaces || options.has('-0') ? /[\n\0]/ : /\s+/).filter(Boolean)
		: ['${input:?}'];
	const items = texts.map((text) => ({ ...input, text }));
	const words =
		command.length === 0
			? [literal('echo')]
			: texts.some((text) => text.endsWith('*'))
				? onTree(command)
				: command;
	const inner = { ...call, stdin: undefined };
	if (!replaces) return runInner(inner, [...words, ...items]);
	return joined(items.map((item) => runInner(inner, substituted(words, mark, item))));
}

export const finders = (): Handlers => ({ 'find gfind': find, 'xargs parallel': xargs });
