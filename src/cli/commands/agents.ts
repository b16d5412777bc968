import type { Command } from 'commander';
import { operator, withFirewall } from '../home';
import { examples, print, printList, remark } from '../terminal';
import { showTime } from '../times';

export function addAgents(program: Command): void {
	const agents = program
		.command('agents')
		.description('list agents, and work their kill switches')
		.addHelpText(
			'after',
			examples('a2a-firewall agents list', 'a2a-firewall agents suspend "Support agent"'),
		);

	agents
		.command('list')
		.description('every agent that the trail has seen')
		.option('--json', 'one JSON object a line')
		.action(({ json }: { json?: boolean }, command: Command) =>
			withFirewall(command, 'read', async (firewall) =>
				printList(
					await firewall.agents.list(),
					json,
					'No agent has asked for a verdict yet.',
					({ name, suspended, verdicts, lastSeen }) => ({
						agent: name,
						state: suspended ? 'suspended' : 'active',
						verdicts,
						'last seen': lastSeen ? showTime(lastSeen) : 'never',
					}),
				),
			),
		);

	for (const [verb, description, result] of [
		[
			'suspend',
			'block everything from an agent, in any mode',
			'is suspended: everything from it is blocked.',
		],
		['resume', 'end a suspension', 'is active.'],
	]) {
		agents
			.command(`${verb} <name>`)
			.description(description)
			.action((name: string, _options: object, command: Command) =>
				withFirewall(command, 'write', async (firewall) => {
					const agent = await firewall.agents.setSuspended(name, verb === 'suspend', operator());
					await print(`"${agent}" ${result}`);
					const seen = (await firewall.agents.list()).some(
						(known) => known.verdicts && known.name.toLowerCase() === agent.toLowerCase(),
					);
					if (!seen)
						remark(
							'No agent of that name was seen yet. Check the spelling with "a2a-firewall agents list".',
						);
				}),
			);
	}
}
