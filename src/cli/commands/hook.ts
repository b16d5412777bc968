import { realpathSync } from 'node:fs';
import { Argument, type Command } from 'commander';
import { configuredServer, saveServer } from '../../client/configured-server';
import { FirewallError } from '../../common/errors';
import { AGENT_NAMES, type AgentName } from '../../hook/agents/names';
import { runHookCall } from '../../hook/call';
import { homeOf } from '../home';
import { examples, print, remark } from '../terminal';

export function addHook(program: Command): void {
	const hook = program
		.command('hook')
		.description("put the policy in front of a coding agent's tools")
		.addHelpText(
			'after',
			examples(
				'a2a-firewall hook install claude',
				'a2a-firewall hook install cursor --user',
				'a2a-firewall hook uninstall claude',
			),
		);

	const editing = (name: string, description: string): Command =>
		hook
			.command(name)
			.description(description)
			.addArgument(new Argument('<agent>').choices(AGENT_NAMES))
			.option('--user', "in your own settings, for every project (default: this folder's)");

	editing('install', "add the hook to the agent's settings; all else in them stays").action(
		async (agent: AgentName, { user }: { user?: boolean }, command: Command) => {
			const { installHook } = await import('../../hook/install');
			const { ADAPTERS } = await import('../../hook/agents');

			const home = homeOf(command);
			// Full paths: most agents run the tool when the hook's program is not found.
			const words = [
				process.execPath,
				realpathSync(process.argv[1]),
				'hook',
				agent,
				'--home',
				home,
			];
			const { file, changed } = await edit(agent, user, (settings) =>
				installHook(agent, settings, words),
			);
			const server = configuredServer(home);
			remark(
				server.url
					? `Server: ${server.url}, saved with its key in ${saveServer(home, server)}`
					: `Store: ${home}`,
			);
			await print(
				changed
					? `The hook is in ${file}. ${ADAPTERS[agent].settings.nextStep}`
					: `${file} has the hook already.`,
			);
		},
	);

	editing('uninstall', 'take it out again').action(
		async (agent: AgentName, { user }: { user?: boolean }) => {
			const { uninstallHook } = await import('../../hook/install');
			const { file, changed } = await edit(agent, user, (settings) =>
				uninstallHook(agent, settings),
			);
			await print(
				changed ? `The hook was removed from ${file}.` : `${file} does not have the hook.`,
			);
		},
	);

	hook
		.command('resident', { hidden: true })
		.action(async (_options: object, command: Command) =>
			(await import('../../hook/resident')).serveAsResident(homeOf(command)),
		);

	for (const agent of AGENT_NAMES) {
		hook
			.command(agent)
			.description(`answer one event of ${agent} on standard input`)
			.action(async (_options: object, command: Command) => runHookCall(agent, homeOf(command)));
	}
}

async function edit(
	agent: AgentName,
	user: boolean | undefined,
	change: (file: string) => boolean,
): Promise<{ file: string; changed: boolean }> {
	const { settingsFileOf } = await import('../../hook/settings-file');
	const file = settingsFileOf(agent, user ? undefined : process.cwd());
	try {
		return { file, changed: change(file) };
	} catch (error) {
		const { syscall, code } = error as NodeJS.ErrnoException;
		throw syscall
			? new FirewallError(
					'configuration',
					`Cannot change ${file} (${code}). Check its permissions.`,
				)
			: error;
	}
}
