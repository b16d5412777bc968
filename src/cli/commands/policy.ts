import type { Command } from 'commander';
import { operator, withFirewall } from '../home';
import { examples, print, readText, remark } from '../terminal';

export function addPolicy(program: Command): void {
	const policy = program.command('policy').description('show or change the policy');

	policy
		.command('show')
		.description('print the policy in force')
		.option('--json', 'with its version, author and time')
		.action(({ json }: { json?: boolean }, command: Command) =>
			withFirewall(command, 'read', async ({ policies }) => {
				const current = await policies.show();
				if (json) return print(JSON.stringify(current));
				if (!current.text.trim())
					return remark('The policy is empty: the built-in rules apply, in enforce mode.');
				return print(current.text.trimEnd());
			}),
		);

	policy
		.command('apply <file>')
		.description('validate a policy and put it in force; "-" reads standard input')
		.addHelpText('after', examples('a2a-firewall policy apply policy.yaml'))
		.action(async (file: string, _options: object, command: Command) => {
			const text = await readText(file);
			await withFirewall(command, 'write', async ({ policies }) =>
				print(`Policy version ${await policies.apply(text, operator())} is in force.`),
			);
		});
}
