import type { INode } from 'n8n-workflow';
import {
	firewallNode,
	splitItems,
	webhook,
	workflow,
	type Deployment,
	type N8n,
} from '../../test/e2e/support';
import { aiNode } from '../../test/e2e/support/agent';
import { median } from '../measure';
import { withN8n } from '../n8n';
import { duration, figure, printTable } from '../table';
import { reportLoading } from './loading';
import { TicketWriter } from './tickets';

const PEER = 'Guardrails';

// Guardrails takes one text, so it gets the ticket's text. Our nodes work on the whole item.
const WORKFLOWS: INode[][] = [
	[firewallNode('Guard', 'a2aFirewallGuard')],
	[firewallNode('Inspect Response', 'a2aFirewallInspectResponse')],
	[
		firewallNode('Tokenize', 'a2aFirewallDlp'),
		firewallNode('Detokenize', 'a2aFirewallDlp', { operation: 'detokenize', purpose: 'reply' }),
	],
	[
		aiNode(PEER, 'guardrails', 2, {
			operation: 'sanitize',
			text: '={{ $json.text }}',
			guardrails: {
				pii: { value: { type: 'all' } },
				secretKeys: { value: { permissiveness: 'balanced' } },
			},
		}),
	],
];

// n8n times a node in whole milliseconds, so only a mean can tell what one item takes.
const mean = (samples: number[]) => samples.reduce((sum, each) => sum + each) / samples.length;

const CASES = [
	{ title: '2,000 items of 1 KB', count: 2000, bytes: 1000, rounds: 3, summary: median },
	{ title: '10 items of 100 KB', count: 10, bytes: 100_000, rounds: 3, summary: median },
	{ title: '1 item of 1 KB', count: 1, bytes: 1000, rounds: 30, summary: mean },
];

type Timings = Map<string, { milliseconds: number[]; passed: number }>;

class Bench {
	private readonly writer = new TicketWriter(2026);

	constructor(private readonly deployments: Deployment[]) {}

	/** Each round has new items, so that every value is new to the vault. */
	async measure({
		count,
		bytes,
		rounds,
	}: {
		count: number;
		bytes: number;
		rounds: number;
	}): Promise<Timings> {
		const timings: Timings = new Map();
		for (let round = 0; round < rounds; round++) {
			const items = Array.from({ length: count }, () => this.writer.ticket(bytes));
			for (const [index, deployment] of this.deployments.entries()) {
				const execution = await deployment.run({ items });
				for (const { name } of WORKFLOWS[index]) {
					const failure =
						execution.error?.message ??
						execution.json(name, 1).find((item) => item._a2aFirewall.error)?._a2aFirewall.error;
					if (failure) throw new Error(`${name} failed: ${failure}`);
					const timing = timings.get(name) ?? { milliseconds: [], passed: 0 };
					timing.milliseconds.push(execution.runs(name)[0].executionTime);
					timing.passed += execution.items(name).length;
					timings.set(name, timing);
				}
			}
		}
		return timings;
	}
}

async function compare(n8n: N8n): Promise<void> {
	const deployments = [];
	for (const nodes of WORKFLOWS) {
		deployments.push(await n8n.deploy(workflow([webhook(), splitItems(), ...nodes])));
	}
	const bench = new Bench(deployments);
	const first = await bench.measure({ count: 1, bytes: 1000, rounds: 1 });
	await bench.measure({ count: 200, bytes: 1000, rounds: 2 });

	for (const { title, summary, ...size } of CASES) {
		const timings = await bench.measure(size);
		const perItem = (name: string) => summary(timings.get(name)!.milliseconds) / size.count;
		printTable(
			[title, 'Per item', `Times as fast as ${PEER}`, 'Passed'],
			[...timings].map(([name, { passed }]) => [
				name,
				duration(perItem(name)),
				perItem(PEER) / perItem(name),
				`${figure((100 * passed) / (size.count * size.rounds))}%`,
			]),
		);
	}
	const firstRuns = [...first].map(
		([name, { milliseconds }]) => `${name} ${duration(milliseconds[0])}`,
	);
	console.log(`The first item after n8n's start, in this order: ${firstRuns.join(', ')}.\n`);
	await reportLoading(n8n.userFolder);
}

export async function run(): Promise<void> {
	console.log(
		"Each node's own time as a real n8n reports it, with default settings and trail writes.\n",
	);
	await withN8n(compare);
}
