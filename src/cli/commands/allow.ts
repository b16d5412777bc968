import { Option, type Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { TrailRecord } from '../../firewall/trail/record';
import type { Trail } from '../../firewall/trail/trail';
import type { Reach } from '../../firewall/tuning';
import { operator, withFirewall } from '../home';
import { recordLine } from '../record-line';
import { examples, print } from '../terminal';
import { parseDuration, showTime } from '../times';

type AllowOptions = Partial<Record<Reach, boolean>> & { for?: number; dryRun?: boolean };

export function addAllow(program: Command): void {
	program
		.command('allow [record]')
		.description(
			'after a false alarm, add the narrowest exception for the latest block or hold, or for a record of the trail',
		)
		.addOption(
			new Option(
				'--session',
				'for that session only (default, unless it was one n8n execution)',
			).conflicts(['agent', 'all']),
		)
		.addOption(new Option('--agent', 'for every session of that agent').conflicts('all'))
		.option('--all', 'for every agent')
		.option('--for <time>', 'let it expire, as in 8h or 30d', parseDuration)
		.option('--dry-run', 'only show what it would permit')
		.addHelpText(
			'after',
			examples('a2a-firewall allow', 'a2a-firewall allow 1042 --agent --for 30d'),
		)
		.action((named: string | undefined, options: AllowOptions, command: Command) =>
			withFirewall(command, 'write', async (firewall) => {
				const { addExceptions, proposeException, reachesOf } =
					await import('../../firewall/tuning');
				const record = await (named
					? namedRecord(firewall.trail, named.trim())
					: latestStopped(firewall.trail));
				await print(recordLine(record));

				const reach =
					(['all', 'agent', 'session'] as const).find((name) => options[name]) ??
					reachesOf(record)[0];
				const { exceptions, permits } = proposeException(record, reach);
				const expires = options.for ? new Date(Date.now() + options.for).toISOString() : undefined;
				await print(expires ? `${permits} It ends at ${showTime(expires)}.` : permits);
				if (options.dryRun) return print('It was not added.');
				const version = await addExceptions(
					firewall,
					exceptions.map((exception) => ({ ...exception, expires })),
					operator(),
				);
				await print(
					`Policy version ${version} is in force. To take it back, remove it with "a2a-firewall policy edit".`,
				);
				if (reach === 'session' && !options.session)
					await print(`For later sessions too: a2a-firewall allow ${record.seq} --agent`);
			}),
		);
}

async function namedRecord(trail: Trail, name: string): Promise<TrailRecord> {
	const record = /^\d{1,15}$/.test(name)
		? await trail.get(Number(name))
		: (await trail.list({ task: name }))[0];
	if (!record)
		throw new FirewallError(
			'not_found',
			'The trail has no record with that number or task id. "a2a-firewall trail show" lists them.',
		);
	return record;
}

async function latestStopped(trail: Trail): Promise<TrailRecord> {
	const latest = await Promise.all(
		['block', 'review', 'warned'].map((decision) => trail.list({ decision, limit: 1 })),
	);
	const [record] = latest.flat().sort((a, b) => b.seq - a.seq);
	if (!record)
		throw new FirewallError(
			'not_found',
			'Nothing was blocked or held yet, so there is nothing to allow.',
		);
	return record;
}
