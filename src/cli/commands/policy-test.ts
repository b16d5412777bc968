import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { PolicyTest } from '../../policy/schema';
import { examples, EXIT, plain, print, readText } from '../terminal';
import { withTrial } from '../trial';

export function addPolicyTest(policy: Command): void {
	policy
		.command('test [file]')
		.description('run example events against a policy file, or the stored policy')
		.option(
			'--events <file>',
			'JSON Lines of events, each with "expect", in place of the policy\'s own "tests"',
		)
		.addHelpText(
			'after',
			`
A policy lists its examples under "tests":
  tests:
    - { kind: tool_call, tool: refund_payment, args: { amount: 900 }, expect: review, rule: large-refund }
${examples('a2a-firewall policy test policy.yaml', 'a2a-firewall policy test --events examples.jsonl')}`,
		)
		.action((file: string | undefined, { events }: { events?: string }, command: Command) =>
			withTrial(command, file, async (trial) => {
				const tests = events ? await readTests(events) : trial.tests;
				if (!tests.length)
					throw new FirewallError(
						'bad_request',
						'There are no examples to run. List them under "tests" in the policy, or give --events.',
					);
				const { runPolicyTests } = await import('../../firewall/policy-tests');
				const results = await runPolicyTests(trial, tests);
				for (const { title, failure } of results)
					await print(plain(failure ? `FAIL  ${title}: ${failure}` : `ok    ${title}`));
				const failed = results.filter(({ failure }) => failure).length;
				await print(`${tests.length - failed} passed, ${failed} failed`);
				if (failed) process.exitCode = EXIT.failure;
			}),
		);
}

async function readTests(file: string): Promise<PolicyTest[]> {
	const { readJsonLines } = await import('../json-lines');
	const { policyTestSchema } = await import('../../policy/schema');
	const tests: PolicyTest[] = [];
	for await (const lines of readJsonLines(
		Readable.from([await readText(file)]),
		policyTestSchema,
	)) {
		for (const line of lines) {
			if (line instanceof FirewallError) throw line;
			tests.push(line);
		}
	}
	return tests;
}
