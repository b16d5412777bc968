import type { FileAction, ShellAction } from '../actions';
import { comparable, resolvePath } from '../actions/paths';
import type { RuleContext } from './action-rule';
import { commandWords } from './command-pattern';
import { relation } from './places';

// The package's name may gain a scope or a prefix; all of its names hold the command's.
export const NAME = 'a2a-firewall';
export const NAMED = `.*${NAME}.*`;

/** What an agent may ask of the CLI. All else is refused, so a new command is safe by default. */
const READS_ONLY =
	/^(?:$|(?:check|scan|doctor|help)(?: |$)|policy(?:$| (?:show|test)\b)|trail(?:$| (?:show|verify|export)\b)|(?:agents|keys signing|keys|secrets|review)(?:$| (?:list|show)\b)|hook$)/;

/** The words that the CLI gets, when the action starts it by any of its names. */
function cliWords(action: ShellAction): string[] | undefined {
	const { program, args, cwd, command } = action;
	const isScript = (path: string): boolean => {
		const full = resolvePath(cwd, path).toLowerCase();
		return full.includes(NAME) && /(?:a2a-firewall|\/cli(?:\.[cm]?js|\/main\.ts)?)$/.test(full);
	};
	const { operands } =
		/^(?:node|nodejs|bun|deno|tsx|cli\.js)$/.test(program) ||
		program.includes(NAME) ||
		program.startsWith('$')
			? commandWords(action)
			: { operands: undefined };
	if (!operands) return undefined;
	if (program.includes(NAME) || (program === 'cli.js' && isScript(command.split(' ', 1)[0])))
		return operands;
	const script = args.findIndex(isScript);
	if (script >= 0) return commandWords({ ...action, args: args.slice(script + 1) }).operands;
	// A copy under another name, or a name in a variable, is known by the commands that only it has.
	const unnamed = /^\$|^cli\.js$/.test(program)
		? operands
		: /^\$|(?:^|\/)cli\.js$/.test(operands[0] ?? '')
			? operands.slice(1)
			: [];
	return /^(?:pause$|allow$|hook uninstall|policy (?:apply|edit)|review approve|agents resume|keys create)/.test(
		unnamed.join(' '),
	)
		? unnamed
		: undefined;
}

export function changesFirewall(action: ShellAction): boolean {
	const words = cliWords(action);
	if (!words || READS_ONLY.test(words.join(' '))) return false;
	const options = action.args.filter((arg) => arg.startsWith('-'));
	return !(options.length === 1 && /^(?:-h|--help)$/.test(options[0]));
}

/** How a path relates to the firewall's home folder. */
export function homeRelation(
	path: string,
	{ protectedPaths }: RuleContext,
): 'within' | 'above' | undefined {
	// `find` reaches the home folder's files from the folder above it, whatever name it looks for.
	if (/\.n8n\/\*\*\/(?!.*\.log$)/.test(path)) return 'within';
	const relations = [
		relation(path, ['.n8n', NAME]),
		...protectedPaths.map((home) => relation(path, comparable(resolvePath('.', home)).split('/'))),
	];
	return relations.includes('within') ? 'within' : relations.find(Boolean);
}

export const removesTree = ({ effect, recursive }: FileAction): boolean =>
	recursive && effect !== 'write' && effect !== 'load';

export const LOADS_LIBRARY =
	/(?:require|import|from|resolve)[\s(]{0,9}["'`][^"'`\n]{0,200}a2a-firewall/;
export const ADMINISTERS =
	/\.(?:decide\w*|approve\w*|pause|resume\w*|(?:apply|set|save|put)Policy|createKey|addException)\s*\(/;

export const AGENT = /^(?:claude|codex|cursor|gemini|copilot)/;
const HOOK_SETTINGS = [
	'.claude/settings.json',
	'.claude/settings.local.json',
	'.codex/hooks.json',
	'.codex/config.toml',
	'.cursor/hooks.json',
	'.gemini/settings.json',
	'.github/hooks',
	'.copilot/hooks',
	'.copilot/config.json',
	'.copilot/settings.json',
].map((path) => path.split('/'));
const MANAGED_SETTINGS =
	/\/(?:claude-?code\/managed-settings|(?:etc|programdata|application support)\/(?:cursor\/hooks|gemini-?cli\/s[\w-]+))\.json$/;

export function changesHookSettings(action: FileAction, path: string): boolean {
	if (action.type !== 'file_write') return false;
	return (
		MANAGED_SETTINGS.test(path) ||
		(action.effect === 'delete' && /\/\*\*\/(?:settings(?:\.local)?|hooks)\.json$/.test(path)) ||
		HOOK_SETTINGS.some((names) => {
			const related = relation(path, names);
			const replacesFolder =
				action.recursive && (action.effect !== 'write' || names[0] !== '.github');
			return related === 'within' || (related === 'above' && replacesFolder);
		})
	);
}

// Programs whose arguments are text, or which only look at names.
const HARMLESS =
	/^(?:echo|printf|ls|stat|du|df|test|\[|cd|pushd|find|file|tree|realpath|dirname|basename|mkdir|git|gh|[ef]?grep|rg|get-childitem|test-path|export|wc|md5sum|sha\d*sum|jsonlint|)$/;

/** For programs that are not known: does an argument name a file that is guarded? */
export function namesFile(action: ShellAction, isGuarded: (path: string) => boolean): boolean {
	if (action.understood || HARMLESS.test(action.program) || cliWords(action)) return false;
	return action.args.some((arg) => {
		const path =
			arg.length < 500 &&
			!/^-[^=]*$|\s|\*\*/.test(arg) &&
			arg.replace(/^(?:--?[\w-]+=|file:)/, '').split(':/', 1)[0];
		return path && isGuarded(comparable(resolvePath(action.cwd, arg.includes(':\\') ? arg : path)));
	});
}

export function isHookSettings(path: string): boolean {
	return HOOK_SETTINGS.some((names) => relation(path, names) === 'within');
}
