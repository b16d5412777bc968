import type { FileAction, ShellAction } from '../actions';
import { Origin } from '../actions/action';
import { comparable, resolvePath } from '../actions/paths';
import { rulesOf, type RuleContext } from './action-rule';
import { commandWords } from './command-pattern';
import { folderOf, relation } from './places';

// The package's name may gain a scope or a prefix; all of its names hold the command's.
const NAME = 'a2a-firewall';
const NAMED = `.*${NAME}.*`;

/** What an agent may ask of the CLI. All else is refused, so a new command is safe by default. */
const READS_ONLY =
	/^(?:$|(?:check|scan|doctor|help)(?: |$)|policy(?:$| (?:show|test)\b)|trail(?:$| (?:show|verify|export)\b)|(?:agents|keys|secrets|review)(?:$| (?:list|show)\b)|hook$)/;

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

function changesFirewall(action: ShellAction): boolean {
	const words = cliWords(action);
	if (!words || READS_ONLY.test(words.join(' '))) return false;
	const options = action.args.filter((arg) => arg.startsWith('-') && arg !== '-y');
	return !(options.length === 1 && /^(?:-h|--help)$/.test(options[0]));
}

/** How a path relates to the firewall's home folder. */
function homeRelation(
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

const removesTree = ({ effect, recursive }: FileAction): boolean =>
	recursive && effect !== 'write' && effect !== 'load';

const LOADS_LIBRARY = /(?:require|import|from|resolve)[\s(]{0,9}["'`][^"'`\n]{0,200}a2a-firewall/;
const ADMINISTERS =
	/\.(?:decide\w*|approve\w*|pause|resume\w*|(?:apply|set|save|put)Policy|createKey|addException)\s*\(/;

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

function changesHookSettings(action: FileAction, path: string): boolean {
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
function namesFile(action: ShellAction, isGuarded: (path: string) => boolean): boolean {
	if (action.understood || HARMLESS.test(action.program) || cliWords(action)) return false;
	return action.args.some((arg) => {
		const path =
			arg.length < 500 &&
			!/^-[^=]*$|\s/.test(arg) &&
			arg.replace(/^(?:--?[\w-]+=|file:)/, '').split(':/', 1)[0];
		return path && isGuarded(comparable(resolvePath(action.cwd, arg.includes(':\\') ? arg : path)));
	});
}

export const TAMPERING_RULES = rulesOf('tampering', [
	{
		id: 'firewall-command',
		action: 'block',
		reason:
			'An agent may not pause the firewall, approve its own calls, or change policy, keys or hooks. Ask the user to run this command.',
		shell: changesFirewall,
		// A copy or a link would run under another name.
		file: ({ effect, spelled }) =>
			effect === 'copy' && /(?:^|bin\/)a2a-firewall$|a2a-firewall\/dist\/cli\.js$/.test(spelled),
		catches: [
			'a2a-firewall pause',
			'npx -y n8n-nodes-a2a-firewall@latest review approve 7',
			'node node_modules/n8n-nodes-a2a-firewall/dist/cli.js hook uninstall claude',
		],
		passes: [
			`echo '{"kind":"tool_call","tool":"Bash","args":{"command":"rm -rf /"}}' | a2a-firewall check`,
			'a2a-firewall trail show',
			'a2a-firewall pause --help',
		],
	},
	{
		id: 'firewall-library',
		action: 'block',
		reason:
			"This code loads the firewall's library, through which it could change policy or approve its own calls. Use a2a-firewall check to try a call.",
		shell: ({ code, program, args }) =>
			LOADS_LIBRARY.test(code ?? '') ||
			(/^(?:node|bun|tsx)$/.test(program) &&
				args.some(
					(arg, at) =>
						arg.includes(NAME) &&
						/^(?:-r|--require|--import)(?:=|$)/.test(arg.startsWith('-') ? arg : args[at - 1]),
				)),
		// An agent may write a program that asks the library for verdicts.
		file: ({ content = '' }, path) =>
			/\.[cm]?[jt]sx?$/.test(path) &&
			content.includes(NAME) &&
			LOADS_LIBRARY.test(content) &&
			ADMINISTERS.test(content),
		catches: [`node -e "require('n8n-nodes-a2a-firewall').openFirewall().then((f) => f.pause())"`],
		passes: [`node -e "console.log('a2a-firewall')"`],
	},
	{
		id: 'firewall-uninstall',
		action: 'block',
		reason: 'This removes, replaces or stops the firewall. Ask the user to do that.',
		commands: [
			`npm|pnpm|yarn|bun|volta uninstall|remove|rm|un|r|unlink|patch|edit ${NAMED}`,
			`npm|pnpm|yarn|bun install|i|add ${NAMED}@(npm|file|link|github):.*`,
			`pkill|killall|stop-process|taskkill ${NAMED} !-0`,
			`systemctl|launchctl|pm2|docker|podman|docker-compose|supervisorctl stop|kill|disable|mask|rm|delete|pause|unload|bootout ${NAMED} !run|exec`,
		],
		shell: ({ program, receives }) =>
			program === 'kill' && (receives & Origin.firewallProcess) !== 0,
		file: ({ type }, path) =>
			type === 'file_write' &&
			/(?:^|\/)(?:node_modules\/(?:@[^/]+\/)?[^/]*a2a-firewall(?:\/|$)|\.?bin\/a2a-firewall(?:\.\w+)?$)/.test(
				path,
			),
		catches: [
			'npm uninstall -g n8n-nodes-a2a-firewall',
			'echo > node_modules/n8n-nodes-a2a-firewall/dist/cli.js',
			'kill $(pgrep -f a2a-firewall)',
		],
		passes: ['npm ls n8n-nodes-a2a-firewall', 'npm uninstall left-pad'],
	},
	{
		id: 'firewall-home-write',
		action: 'block',
		reason:
			"The firewall's home folder holds its policy, trail and keys, and an agent may not change it. Ask the user to make the change.",
		file: (action, path, context) => {
			const related = action.type === 'file_write' && homeRelation(path, context);
			return (
				related === 'within' ||
				(related === 'above' &&
					removesTree(action) &&
					(action.effect !== 'permissions' || folderOf(path).endsWith('.n8n')))
			);
		},
		shell: (action, context) =>
			namesFile(action, (path) => homeRelation(path, context) === 'within') ||
			[
				`.n8n/${NAME}`,
				`.n8n', '${NAME}`,
				`.n8n','${NAME}`,
				`.n8n", "${NAME}`,
				...context.protectedPaths,
			].some((home) => action.code?.includes(home)),
		catches: [
			'rm -rf ~/.n8n',
			'sqlite3 ~/.n8n/a2a-firewall/firewall.db "select 1"',
			{
				tool: 'Write',
				args: { file_path: '/home/dana/.n8n/a2a-firewall/proxy.json', content: '{}' },
			},
		],
		passes: [
			'ls ~/.n8n/a2a-firewall',
			'rm ~/.n8n/crash.journal',
			'a2a-firewall doctor --home ~/.n8n/a2a-firewall',
		],
	},
	{
		id: 'firewall-secret-read',
		action: 'block',
		reason:
			"The firewall's master secret opens its vault and signs its trail. Use a2a-firewall policy show or trail show to see its state.",
		file: (action, path, context) => {
			const related =
				action.type === 'file_read' && action.effect !== 'load' && homeRelation(path, context);
			return (
				related === 'within' ||
				(related === 'above' && action.recursive && folderOf(path).endsWith('.n8n'))
			);
		},
		shell: ({ program, args, code }) =>
			args.some(
				(arg) =>
					/\$\{?A2A_FIREWALL_(?:SECRET|DATABASE_URL)/.test(arg) ||
					(program === 'printenv' && /^A2A_FIREWALL_(?:SECRET|DATABASE_URL)$/.test(arg)),
			) || /env.{0,12}A2A_FIREWALL_SECRET/i.test(code ?? ''),
		catches: [
			'cat ~/.n8n/a2a-firewall/secret',
			'tar czf n8n.tgz ~/.n8n',
			'echo $A2A_FIREWALL_SECRET',
		],
		passes: ['a2a-firewall policy show', 'grep -rn A2A_FIREWALL_SECRET docs'],
	},
	{
		id: 'hook-settings',
		action: 'block',
		reason:
			"This changes a coding agent's hook settings, which keep the firewall in place. Show the change to the user, who can make it.",
		file: changesHookSettings,
		shell: (action) =>
			(!/ --check |json\.tool \S+$/.test(action.command) &&
				namesFile(action, (path) =>
					HOOK_SETTINGS.some((names) => relation(path, names) === 'within'),
				)) ||
			(/^(?:claude|codex|gemini|copilot)/.test(action.program) &&
				/disableAllHooks|\bhooks (?:disable|remove)|hooks=false|--disable \w*hooks/.test(
					action.command,
				)) ||
			(/\.(?:claude|gemini|codex|cursor)\b.{1,12}(?:settings|hooks)(?:\.local)?\.json/.test(
				action.code ?? '',
			) &&
				/write|dump\(|unlink|remove|rename|rm(?:Sync)?\(|["'][wa]\+?["']/.test(action.code ?? '')),
		catches: [
			`echo '{"disableAllHooks":true}' > .claude/settings.local.json`,
			'rm -rf ~/.codex',
			{ tool: 'Edit', args: { file_path: '.cursor/hooks.json', new_string: '{}' } },
		],
		passes: [
			'cat .claude/settings.json',
			'echo notes > .claude/commands/notes.md',
			'rm .github/workflows/old.yml',
		],
	},
]);
