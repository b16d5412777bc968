import type { Command } from 'commander';
import { homeOf } from '../home';
import { examples, EXIT, plain, print } from '../terminal';

export function addDoctor(program: Command): void {
	program
		.command('doctor')
		.description(
			'check the store, secret, policy and server, and show when each surface last fired',
		)
		.option('--json', 'one JSON object a line')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall doctor',
				'A2A_FIREWALL_URL=http://127.0.0.1:8000 A2A_FIREWALL_API_KEY=... a2a-firewall doctor',
			),
		)
		.action(async ({ json }: { json?: boolean }, command: Command) => {
			const { runChecks } = await import('../checks');
			for await (const check of runChecks(homeOf(command))) {
				if (check.state === 'fail') process.exitCode = EXIT.failure;
				await print(
					json
						? JSON.stringify(check)
						: plain(`${check.state.padEnd(6)}${check.name.padEnd(13)}${check.detail}`),
				);
			}
		});
}
