import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import { hasStore, homeOf, operator, withFirewall } from '../home';
import { parseCount } from '../numbers';
import { inForce, orExample, showChanges } from '../policy-text';
import { examples, print, readText, remark } from '../terminal';
import { addPolicyEdit } from './policy-edit';
import { addPolicyTest } from './policy-test';

export function addPolicy(program: Command): void {
	const policy = program.command('policy').description('show, test or change the policy');

	policy
		.command('show')
		.argument('[version]', 'its number', parseCount)
		.description('print the policy in force, or an earlier version')
		.option('--json', 'with its version, author and time')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall policy show > policy.yaml',
				'a2a-firewall policy show 3 | a2a-firewall policy apply -',
			),
		)
		.action(async (version: number | undefined, { json }: { json?: boolean }, command: Command) => {
			const stored =
				version || hasStore(homeOf(command))
					? await withFirewall(command, 'read', ({ policies }) => policies.show(version))
					: { version: 0, text: '' };
			await print(json ? JSON.stringify(stored) : orExample(stored.text).trimEnd());
		});

	policy
		.command('apply <file>')
		.description('validate a policy and put it in force; "-" reads standard input')
		.option('--dry-run', 'only show which recent verdicts it would change')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall policy apply policy.yaml --dry-run',
				'a2a-firewall policy apply policy.yaml',
			),
		)
		.action(async (file: string, { dryRun }: { dryRun?: boolean }, command: Command) => {
			const text = await readText(file);
			// A failed save or a failed command before the pipe must not wipe the rules.
			if (!text.trim()) {
				throw new FirewallError(
					'bad_request',
					'The policy is empty, so nothing was changed. For the built-in rules alone, apply {}.',
				);
			}
			await withFirewall(command, 'write', async (firewall) => {
				await showChanges(firewall, text, dryRun ? print : remark);
				await print(
					dryRun
						? 'The policy is valid. It was not applied.'
						: inForce(await firewall.policies.apply(text, operator())),
				);
			});
		});

	addPolicyEdit(policy);
	addPolicyTest(policy);
}
