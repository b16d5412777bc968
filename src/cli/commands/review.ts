import { Option, type Command } from 'commander';
import type { FirewallClient } from '../../client/client';
import { configuredServer } from '../../client/configured-server';
import type { Review, ReviewFilter } from '../../firewall/review';
import { homeOf, operator, withFirewall } from '../home';
import { parseCount } from '../numbers';
import { examples, plain, print, remark } from '../terminal';
import { showTime } from '../times';

export function addReview(program: Command): void {
	const review = program
		.command('review')
		.description('list held items and decide on them; on the server, if one is configured')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall review list',
				'a2a-firewall review approve ID --note "Checked with the customer"',
			),
		);

	review
		.command('list')
		.description('what is held and why')
		.addOption(
			new Option('--status <status>')
				.choices(['pending', 'approved', 'rejected', 'expired', 'decided'])
				.default('pending'),
		)
		.option('--agent <name>')
		.option('--session <id>')
		.option('-n, --limit <count>', 'how many', parseCount, 100)
		.option('--json', 'one JSON object a line')
		.action(({ json, ...filter }: ReviewFilter & { json?: boolean }, command: Command) =>
			withReviews(command, 'read', async (client) => {
				const reviews = await client.listReviews(filter);
				if (!reviews.length && !json) remark(`No review is ${filter.status}.`);
				for (const one of reviews) await print(json ? JSON.stringify(one) : describe(one));
			}),
		);

	for (const decision of ['approve', 'reject'] as const) {
		review
			.command(`${decision} <id...>`)
			.description(decision === 'approve' ? 'let held items go on' : 'refuse held items')
			.option('--note <text>', 'passed on to the workflow or agent')
			.action((ids: string[], { note }: { note?: string }, command: Command) =>
				withReviews(command, 'write', async (client) => {
					for (const id of ids) {
						const { status, callback } = await client.decideReview(id, {
							decision,
							note,
							reviewer: operator(),
						});
						await print(`${id} is ${status}.`);
						if (callback?.state === 'waiting' && id === ids.at(-1))
							remark('The workflow goes on when its other held items are decided too.');
					}
				}),
			);
	}
}

async function withReviews(
	command: Command,
	access: 'read' | 'write',
	use: (client: FirewallClient) => Promise<void>,
): Promise<void> {
	const server = configuredServer(homeOf(command));
	if (server.url) return use((await import('../../client/open')).openFirewall(server));
	const { localClient } = await import('../../client/local');
	return withFirewall(command, access, async (firewall) => {
		await use(localClient(firewall));
		// n8n or the server takes over any retry.
		if (access === 'write') await firewall.deliverNow();
	});
}

function describe({
	id,
	status,
	agent,
	tool,
	kind,
	cwd,
	reason,
	content,
	contentCut,
	createdAt,
	expiresAt,
	reviewer,
	note,
	callback,
}: Review): string {
	const facts = {
		From: [agent, tool || kind].filter(Boolean).join(': '),
		Folder: cwd,
		Why: reason,
		Held: JSON.stringify(content) + (contentCut ? ' (cut; the dashboard shows all of it)' : ''),
		Since: showTime(createdAt),
		Expires: status === 'pending' && showTime(expiresAt),
		Reviewer: reviewer,
		Note: note,
		Callback:
			callback &&
			callback.state !== 'waiting' &&
			[callback.state, callback.problem].filter(Boolean).join(': '),
	};
	const lines = Object.entries(facts).flatMap(([name, value]) =>
		value ? `  ${name.padEnd(9)}${plain(value)}` : [],
	);
	return [`${id}  ${status}`, ...lines, ''].join('\n');
}
