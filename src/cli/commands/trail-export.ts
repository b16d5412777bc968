import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import { operator, withFirewall } from '../home';
import { parseCount } from '../numbers';
import { examples, print, showProgress } from '../terminal';
import { parsePastTime } from '../times';

export function addTrailExport(trail: Command): void {
	trail
		.command('export')
		.description('write the trail as JSON Lines with a signed last line, for a SIEM or an auditor')
		.option(
			'--after <record>',
			'only what follows this record: the "seq" of the last line of an earlier export',
			parseCount,
		)
		.addHelpText(
			'after',
			examples(
				'a2a-firewall trail export > trail.jsonl',
				'a2a-firewall trail export --after 1200 >> trail.jsonl',
			),
		)
		.action(({ after }: { after?: number }, command: Command) =>
			withFirewall(command, 'read', async ({ core }) => {
				const { exportTrail } = await import('../../firewall/trail/export');
				for await (const text of asText(exportTrail(core, after))) await print(text.trimEnd());
			}),
		);

	trail
		.command('archive <file>')
		.description('move old records to a new file; both it and the rest of the trail still verify')
		.requiredOption('--before <time>', 'a date, or an age such as 90d', parsePastTime)
		.addHelpText('after', examples('a2a-firewall trail archive 2026.jsonl --before 2027-01-01'))
		.action((file: string, { before }: { before: number }, command: Command) =>
			withFirewall(command, 'write', async ({ core }) => {
				const { archiveTrail } = await import('../../firewall/trail/export');
				const save = (pages: AsyncIterable<object[]>): Promise<void> =>
					pipeline(
						asText(pages),
						createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true }),
					).catch((error: NodeJS.ErrnoException) => {
						if (!error.syscall) throw error;
						throw new FirewallError(
							'bad_request',
							`Cannot create ${file} (${error.code}), so nothing was archived. Name a new file in a writable folder.`,
						);
					});
				const count = await archiveTrail(core, before, save, operator(), showProgress);
				await print(count ? `${count} records were moved to ${file}.` : 'No record is that old.');
			}),
		);
}

async function* asText(pages: AsyncIterable<object[]>): AsyncGenerator<string> {
	for await (const lines of pages) yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
