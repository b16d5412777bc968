import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { Checkpoint } from '../../firewall/trail/chain';
import { withFirewall } from '../home';
import { examples, EXIT, print, readText } from '../terminal';

export function addTrail(program: Command): void {
	const trail = program.command('trail').description('read and verify the record of decisions');

	trail
		.command('show')
		.description('list the latest records')
		.option('--json', 'one JSON object a line')
		.action(({ json }: { json?: boolean }, command: Command) =>
			withFirewall(command, 'read', async (firewall) => {
				for (const record of (await firewall.trail.list()).reverse()) {
					const { seq, time, decision, surface, agent, tool, rule } = record;
					await print(
						json
							? JSON.stringify(record)
							: [seq, new Date(time).toISOString(), decision, surface, agent, tool, rule]
									.filter(Boolean)
									.join('  '),
					);
				}
			}),
		);

	trail
		.command('verify')
		.description('check that no record was edited, removed or reordered')
		.option(
			'--checkpoint <file>',
			'an earlier result of --json, which shows whether the end was cut off since',
		)
		.option('--json', 'print the result with a signed checkpoint, to keep elsewhere')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall trail verify --json > checkpoint.json',
				'a2a-firewall trail verify --checkpoint checkpoint.json',
			),
		)
		.action(
			({ checkpoint: file, json }: { checkpoint?: string; json?: boolean }, command: Command) =>
				withFirewall(command, 'read', async (firewall) => {
					const result = await firewall.trail.verify({
						checkpoint: file ? await readCheckpoint(file) : undefined,
					});
					if (!result.valid) process.exitCode = EXIT.failure;
					await print(
						json
							? JSON.stringify(result)
							: (result.problem ?? `The trail is whole: ${result.records} records.`),
					);
				}),
		);
}

async function readCheckpoint(file: string): Promise<Checkpoint> {
	const { z } = await import('zod/v4');
	const text = await readText(file);
	try {
		return z
			.object({ checkpoint: z.object({ seq: z.int(), hash: z.string(), signature: z.string() }) })
			.parse(JSON.parse(text)).checkpoint;
	} catch {
		throw new FirewallError(
			'bad_request',
			`${file} holds no checkpoint. Make one with "a2a-firewall trail verify --json".`,
		);
	}
}
