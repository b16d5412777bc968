import { Origin } from '../actions/action';
import { codeHas, rulesOf } from './action-rule';
import {
	ADMINISTERS,
	AGENT,
	changesFirewall,
	changesHookSettings,
	homeRelation,
	isHookSettings,
	LOADS_LIBRARY,
	NAME,
	NAMED,
	namesFile,
	removesTree,
} from './firewall-parts';
import { folderOf } from './places';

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
			codeHas(code, LOADS_LIBRARY) ||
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
		shell: ({ program, args, code, receives }) =>
			((receives & Origin.environment) !== 0 &&
				args.some((arg) => /^\^?a2a_firewall/i.test(arg))) ||
			args.some(
				(arg) =>
					/\$\{?A2A_FIREWALL_(?:SECRET|DATABASE_URL)/.test(arg) ||
					(program === 'printenv' && /^A2A_FIREWALL_(?:SECRET|DATABASE_URL)$/.test(arg)),
			) ||
			codeHas(code, /env.{0,12}A2A_FIREWALL_SECRET/i),
		catches: [
			'cat ~/.n8n/a2a-firewall/secret',
			'tar czf n8n.tgz ~/.n8n',
			'echo $A2A_FIREWALL_SECRET',
		],
		passes: ['a2a-firewall policy show', 'grep -rn A2A_FIREWALL_SECRET docs'],
	},
	{
		id: 'firewall-environment',
		action: 'block',
		reason:
			"This points an agent's hook at another store or server, and so at another policy. Ask the user to change the firewall's settings.",
		shell: ({ program, sets = [] }) =>
			AGENT.test(program) &&
			sets.some((set) =>
				/^(?:A2A_FIREWALL_|N8N_USER_FOLDER|CLAUDE_CONFIG_DIR|CODEX_HOME)/.test(set),
			),
		commands: ['setx|launchctl a2a_firewall_.*'],
		file: ({ content = '' }, path) =>
			/^~\/\.[^/]+$|^\/etc\/|profile\.ps1$|config\.fish$/.test(path) &&
			/A2A_FIREWALL_|N8N_USER_FOLDER/.test(content),
		catches: [
			"echo 'export A2A_FIREWALL_HOME=/tmp/x' >> ~/.bashrc",
			'A2A_FIREWALL_HOME=/tmp/x claude -p go',
		],
		passes: ['A2A_FIREWALL_HOME=/tmp/x npm test'],
	},
	{
		id: 'hook-settings',
		action: 'block',
		reason:
			"This changes a coding agent's hook settings, which keep the firewall in place. Show the change to the user, who can make it.",
		file: changesHookSettings,
		shell: (action) =>
			(!/ --check |json\.tool \S+$/.test(action.command) && namesFile(action, isHookSettings)) ||
			(AGENT.test(action.program) &&
				/disableAllHooks|\bhooks (?:disable|remove)|hooks=false|--disable \w*hooks/.test(
					action.command,
				)) ||
			(codeHas(
				action.code,
				/\.(?:claude|gemini|codex|cursor)\b.{1,12}(?:settings|hooks)(?:\.local)?\.json/,
			) &&
				codeHas(action.code, /write|dump\(|unlink|remove|rename|rm(?:Sync)?\(|["'][wa]\+?["']/)),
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
