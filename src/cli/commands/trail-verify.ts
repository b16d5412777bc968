import { createReadStream, existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { FirewallError } from '../../common/errors';
import { parseJson } from '../../common/json';
import type { Checkpoint } from '../../firewall/trail/chain';
import type { Verification } from '../../firewall/trail/verify';
import { withFirewall } from '../home';
import { examples, EXIT, print, readText, remark, showProgress } from '../terminal';

type VerifyOptions = { checkpoint?: string; file?: string; publicKey?: string; json?: boolean };

export function addTrailVerify(trail: Command): void {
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
	const { int, object, string } = await import('zod');
	const checkpoint = object({ seq: int(), hash: string(), signature: string() });
	const text = (await readText(file)).trim();
	// The result of `verify --json`, or an export, whose last line is one.
	const saved = parseJson(text) ?? parseJson(text.slice(text.lastIndexOf('\n') + 1));
	const { data } = checkpoint.safeParse(Object(saved).checkpoint ?? saved);
	if (data) return data;
	throw new FirewallError(
		'bad_request',
		`${file} holds no checkpoint. Make one with "a2a-firewall trail verify --json".`,
	);
}
