import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { DECISIONS } from '../../firewall/trail/record';
import type { Trail, TrailFilter } from '../../firewall/trail/trail';
import { withFirewall } from '../home';
import { parseCount } from '../numbers';
import { SURFACES } from '../surfaces';
import { examples, print, remark } from '../terminal';
import { parsePastTime } from '../times';
import { trailLines } from '../trail-lines';

const FOLLOW_EVERY_MS = 300;
const lowerCase = (text: string): string => text.trim().toLowerCase();

function parseDecision(text: string): string {
	if (DECISIONS.includes(lowerCase(text))) return lowerCase(text);
	throw new InvalidArgumentError(`Write one of: ${DECISIONS.join(', ')}.`);
}

type ShowOptions = TrailFilter & { follow?: boolean; json?: boolean };

export function addTrailShow(trail: Command): void {
	trail
		.command('show')
		.description('list the latest records, oldest first; a tool call and its result share a line')
		.option('--decision <name>', DECISIONS.join(', '), parseDecision)
		.option('--agent <name>')
		.option('--session <id>')
		.option('--tool <name>')
		.option('--rule <id>', 'the rule that decided', lowerCase)
		.option('--surface <name>', SURFACES.join(', '), lowerCase)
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
