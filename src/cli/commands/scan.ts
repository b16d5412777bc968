import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import { examples, EXIT, print, remark } from '../terminal';
import { withTrial } from '../trial';

export function addScan(program: Command): void {
	program
		.command('scan')
		.description(
			'find personal data and secrets in texts from standard input, one JSON object a line',
		)
		.option('--policy <file>', 'take patterns and values to leave alone from this policy')
		.addHelpText(
			'after',
			examples(`echo '{"text":"Write to noor@example.com"}' | a2a-firewall scan`) +
				'\n\nOffsets count UTF-16 units.',
		)
		.action(({ policy }: { policy?: string }, command: Command) =>
			withTrial(command, policy, async ({ findSensitive }) => {
				const { readJsonLines } = await import('../json-lines');
				const { object, string } = await import('zod');
				if (process.stdin.isTTY) remark('Type one {"text":"..."} a line; end with Ctrl-D.');
				for await (const lines of readJsonLines(process.stdin, object({ text: string() }))) {
					for (const line of lines) {
						if (line instanceof FirewallError) {
							remark(line.message);
							process.exitCode = EXIT.failure;
							await print(JSON.stringify({ error: line.message }));
						} else {
							const spans = findSensitive(line.text).map(({ start, end, type }) => ({
								start,
								end,
								type,
							}));
							await print(JSON.stringify({ spans }));
						}
					}
				}
			}),
		);
}
