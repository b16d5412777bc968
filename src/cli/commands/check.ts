import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { FirewallEvent } from '../../policy/event';
import { failedVerdict } from '../../policy/verdict';
import { examples, EXIT, print, remark } from '../terminal';
import { withTrial } from '../trial';

export function addCheck(program: Command): void {
	program
		.command('check')
		.description('judge events from standard input, one JSON object a line, and record nothing')
		.option('--policy <file>', 'use this policy in place of the stored one')
		.addHelpText(
			'after',
			examples(
				`echo '{"kind":"tool_call","tool":"Bash","args":{"command":"git push -f"}}' | a2a-firewall check`,
				`echo '{"kind":"prompt","text":"Where is my order?"}' | a2a-firewall check --policy policy.yaml`,
			) + '\n\nThe exit code is 0 whatever the verdicts, and 1 if a line could not be judged.',
		)
		.action(({ policy }: { policy?: string }, command: Command) =>
			withTrial(command, policy, async ({ judge }) => {
				const { readJsonLines } = await import('../json-lines');
				const { eventSchema, refusingStrayContent } = await import('../../policy/event-schema');
				if (process.stdin.isTTY) remark('Type one JSON event a line; end with Ctrl-D.');
				for await (const lines of readJsonLines(process.stdin, refusingStrayContent(eventSchema))) {
					const verdicts = await judge(
						lines.filter((line): line is FirewallEvent => !(line instanceof FirewallError)),
					);
					let next = 0;
					for (const line of lines) {
						const { decision, riskScore, findings, reason, warned, error } =
							line instanceof FirewallError ? failedVerdict(line) : verdicts[next++];
						if (error) {
							remark(error.message);
							process.exitCode = EXIT.failure;
						}
						await print(JSON.stringify({ decision, riskScore, findings, reason, warned }));
					}
				}
			}),
		);
}
