import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { Checkpoint } from '../../firewall/trail/chain';
import type { Trail, TrailFilter } from '../../firewall/trail/trail';
import type { Verification } from '../../firewall/trail/verify';
import { operator, withFirewall } from '../home';
import { examples, EXIT, print, readText, remark, showProgress } from '../terminal';
import { parseCount, parsePastTime } from '../times';
import { trailLines } from '../trail-lines';

const FOLLOW_EVERY_MS = 300;
const lowerCase = (text: string): string => text.trim().toLowerCase();

const DECISIONS = ['allow', 'block', 'review', 'warned', 'approved', 'rejected', 'expired'];

function parseDecision(text: string): string {
	if (DECISIONS.includes(lowerCase(text))) return lowerCase(text);
	throw new InvalidArgumentError(`Write one of: ${DECISIONS.join(', ')}.`);
}

type ShowOptions = TrailFilter & { follow?: boolean; json?: boolean };
type VerifyOptions = { checkpoint?: string; file?: string; publicKey?: string; json?: boolean };

export function addTrail(program: Command): void {
	const trail = program
		.command('trail')
		.description('read, verify and export the record of decisions');

	trail
		.command('show')
		.description('list the latest records, oldest first; a tool call and its result share a line')
		.option('--decision <name>', DECISIONS.join(', '), parseDecision)
		.option('--agent <name>')
		.option('--session <id>')
		.option('--tool <name>')
		.option('--rule <id>', 'the rule that decided', lowerCase)
		.option(
			'--surface <name>',
			'guard, inspect, dlp, tool-gate, model-guard, api, proxy or hook',
			lowerCase,
		)
		.addOption(
			new Option('--type <type>', 'the kind of record').choices(['verdict', 'review', 'change']),
		)
		.option('--since <time>', 'a date, or a length of time such as 2h', parsePastTime)
		.option('-n, --limit <count>', 'how many records', parseCount, 50)
		.option('-f, --follow', 'keep printing new records')
		.option('--json', 'every record as a line of JSON, with reason and findings')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall trail show --decision block --since 1d',
				'a2a-firewall trail show --agent support --follow',
			),
		)
		.action((options: ShowOptions, command: Command) =>
			withFirewall(command, 'read', (firewall) => show(firewall.trail, options)),
		);

	trail
		.command('verify')
		.description('check that no record was edited, removed or reordered')
		.option(
			'--checkpoint <file>',
			'an earlier result of --json, which shows whether the end was cut off since',
		)
		.addOption(
			new Option('--file <file>', 'check an export or archive; needs no store').conflicts(
				'checkpoint',
			),
		)
		.option(
			'--public-key <hex>',
			'with --file: the key that must have signed it, as "doctor" prints it',
		)
		.option('--json', 'print the result with a signed checkpoint, to keep elsewhere')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall trail verify --json > checkpoint.json',
				'a2a-firewall trail verify --checkpoint checkpoint.json',
				'a2a-firewall trail verify --file trail.jsonl --public-key "$KEY"',
			),
		)
		.action(async (options: VerifyOptions, command: Command) => {
			const checkpoint = options.checkpoint ? await readCheckpoint(options.checkpoint) : undefined;
			const result = options.file
				? await verifyFile(options.file, options.publicKey)
				: await withFirewall(command, 'read', (firewall) =>
						firewall.trail.verify({ checkpoint, onProgress: showProgress }),
					);
			if (!result.valid) process.exitCode = EXIT.failure;
			await print(
				options.json
					? JSON.stringify(result)
					: (result.problem ?? `The trail is whole: ${result.records} records.`),
			);
		});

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

async function show(trail: Trail, { follow, json, ...filter }: ShowOptions): Promise<void> {
	let [{ seq: seen = 0 } = {}] = await trail.list({ limit: 1 });
	let records = (await trail.list({ ...filter, before: seen + 1 })).reverse();
	if (!records.length && !follow && !json) remark('No record matches.');
	for (;;) {
		const lines = json ? records.map((record) => JSON.stringify(record)) : trailLines(records);
		for (const line of lines) await print(line);
		if (!follow) return;
		seen = Math.max(seen, records.at(-1)?.seq ?? 0);
		if (!records.length) await sleep(FOLLOW_EVERY_MS);
		records = await trail.list({ ...filter, after: seen, limit: 1000 });
	}
}

async function* asText(pages: AsyncIterable<object[]>): AsyncGenerator<string> {
	for await (const lines of pages) yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

async function verifyFile(file: string, trustedKey?: string): Promise<Verification> {
	if (!existsSync(file))
		throw new FirewallError('bad_request', `There is no file ${file}. Check the path.`);
	const { exportLineSchema, verifyExport } = await import('../../firewall/trail/export');
	const { readJsonLines } = await import('../json-lines');
	const result = await verifyExport(
		readJsonLines(createReadStream(file), exportLineSchema),
		trustedKey,
	);
	if (result.valid)
		remark(`It begins at record ${result.first}, and is signed by ${result.publicKey}.`);
	if (result.valid && !trustedKey)
		remark('That key comes from the file itself. Give --public-key to check who signed it.');
	return result;
}

async function readCheckpoint(file: string): Promise<Checkpoint> {
	const { z } = await import('zod/v4');
	const checkpoint = z.object({ seq: z.int(), hash: z.string(), signature: z.string() });
	const text = (await readText(file)).trim();
	// The result of `verify --json`, or an export, whose last line is one.
	for (const candidate of [text, text.slice(text.lastIndexOf('\n') + 1)]) {
		try {
			const value = JSON.parse(candidate) as { checkpoint?: unknown };
			return checkpoint.parse(value.checkpoint ?? value);
		} catch {
			continue;
		}
	}
	throw new FirewallError(
		'bad_request',
		`${file} holds no checkpoint. Make one with "a2a-firewall trail verify --json".`,
	);
}
