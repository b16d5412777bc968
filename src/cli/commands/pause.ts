import type { Command } from 'commander';
import { operator, withFirewall } from '../home';
import { examples, print } from '../terminal';
import { parseDuration, showTime } from '../times';

export function addPause(program: Command): void {
	program
		.command('pause')
		.description('drop to observe mode for 24 hours; tokenizing and the kill switch still hold')
		.option('--for <time>', 'another length of time, as in 30m', parseDuration)
		.addHelpText('after', examples('a2a-firewall pause --for 2h'))
		.action((options: { for?: number }, command: Command) =>
			withFirewall(command, 'write', async ({ policies }) => {
				const until = await policies.pause(operator(), options.for);
				await print(
					`Paused until ${showTime(until)}: what the policy would stop passes, and is recorded as "warned". End it with "a2a-firewall resume".`,
				);
			}),
		);

	program
		.command('resume')
		.description('end a pause')
		.action((_options: object, command: Command) =>
			withFirewall(command, 'write', async ({ policies }) => {
				const { pausedUntil, mode } = await policies.current();
				if (pausedUntil) await policies.resume(operator());
				await print(
					`${pausedUntil ? 'The pause has ended' : 'There was no pause'}. The policy is in ${mode} mode.`,
				);
			}),
		);
}
