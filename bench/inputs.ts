import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { IDataObject, INode } from 'n8n-workflow';
import { Engine } from '../scripts/engine/engine';
import { PROJECT_ROOT } from '../scripts/run';
import { Service } from '../scripts/service';
import { openFirewall, type FirewallClient } from '../src';
import { Firewall } from '../src/firewall/firewall';
import { firewallNode, workflow } from '../test/e2e/support/workflow';
import { fillStore } from './dashboard/full-store';
import { timed } from './measure';
import { TicketWriter } from './nodes/tickets';
import { duration, printTable } from './table';

const writer = new TicketWriter(31);
const many = <Item>(count: number, make: (index: number) => Item): Item[] =>
	Array.from({ length: count }, (_, index) => make(index));
let fresh = 0;

const NON_LATIN = [
	'包裹已于周一发出，很快就会送达。',
	'Посылка отправлена в понедельник и скоро прибудет. ',
	'تم شحن الطرد يوم الاثنين وسيصل قريبا. ',
	'पार्सल सोमवार को भेजा गया था। ',
];

const INPUTS: Record<string, () => IDataObject[]> = {
	'1 item of 100 B': () => [
		{
			from: `user${fresh++}@example.com`,
			text: 'Where is my parcel? It was due on Monday, and has not come.',
		},
	],
	'20,000 items of 1 KB': () => many(20_000, () => writer.ticket(1000)),
	'2,000 items, each its own chat': () =>
		many(2000, () => ({ ...writer.ticket(1000), sessionId: `chat-${fresh++}` })),
	'1 item of 5 MB': () => [writer.ticket(5_000_000)],
	'200 items 90 levels deep': () =>
		many(200, () =>
			many(89, String).reduce<IDataObject>(
				(inner, level) => ({ level, inner }),
				writer.ticket(1000),
			),
		),
	'1 MB of non-Latin text': () => [
		{ text: many(15_000, (index) => `${NON_LATIN[index % 4]}${index} `).join('') },
	],
	'1 MB of addresses and phones': () => [
		{
			text: many(
				25_000,
				() => `user${fresh++}@example.com, +44 20 7946 ${1000 + (fresh % 9000)}\n`,
			).join(''),
		},
	],
};

const WORKFLOWS: INode[][] = [
	[firewallNode('Guard', 'a2aFirewallGuard')],
	[firewallNode('Inspect Response', 'a2aFirewallInspectResponse')],
	[
		firewallNode('Tokenize', 'a2aFirewallDlp'),
		firewallNode('Detokenize', 'a2aFirewallDlp', { operation: 'detokenize', purpose: 'reply' }),
	],
];

async function measure(
	engine: Engine,
	make: () => IDataObject[],
	credential?: IDataObject,
): Promise<string[]> {
	const times: string[] = [];
	let stall = 0;
	for (const nodes of WORKFLOWS) {
		const items = make().map((json) => ({ json }));
		const delay = monitorEventLoopDelay({ resolution: 1 });
		delay.enable();
		await sleep(5);
		const run = await engine.run(workflow(nodes), items, { credential });
		await sleep(5);
		delay.disable();
		stall = Math.max(stall, delay.max / 1e6);
		for (const { name } of nodes) {
			const failure =
				run.error ?? run.json(name, 1).find((item) => item._a2aFirewall.error)?._a2aFirewall.error;
			if (failure) throw new Error(`${name} failed: ${failure}`);
			times.push(duration(run.runs(name)[0].executionTime));
		}
	}
	return [...times, duration(stall)];
}

async function measureAll(
	engine: Engine,
	title: string,
	names: string[],
	credential?: IDataObject,
): Promise<void> {
	await measure(engine, () => many(500, () => writer.ticket(1000)), credential);
	const rows = [];
	for (const name of names) rows.push([name, ...(await measure(engine, INPUTS[name], credential))]);
	printTable([title, ...WORKFLOWS.flat().map(({ name }) => name), 'Longest stall'], rows);
}

/** What the Review node asks of the firewall, for each of 100 items. */
async function reviewTimes(client: FirewallClient): Promise<string[]> {
	const callerRules = [{ id: 'bench', action: 'review' as const, reason: 'Held.' }];
	let ids: string[] = [];
	const steps = [
		async () =>
			(ids = (
				await client.judge(
					many(100, () => ({ kind: 'workflow_step', args: writer.ticket(1000), callerRules })),
				)
			).map(({ reviewId }) => reviewId!)),
		() => client.listReviews(),
		async () => {
			for (const id of ids)
				await client.decideReview(id, { decision: 'approve', reviewer: 'bench' });
		},
		() => client.releaseReviews(ids, 'bench'),
	];
	const times = [];
	for (const step of steps) times.push(duration((await timed(step)) / 100));
	await client.close();
	return times;
}

export async function run(): Promise<void> {
	console.log("Each node's whole time on n8n-core's engine, from one run after a warm-up.\n");
	const folder = mkdtempSync(join(tmpdir(), 'a2a-bench-inputs-'));
	const engine = await new Engine('dist').start();
	const serve = [
		join(PROJECT_ROOT, 'dist', 'cli.js'),
		'serve',
		'--home',
		join(folder, 'server'),
		'--port',
		'0',
	];
	const server = new Service('The server', [process.execPath, ...serve], { env: {} });
	try {
		const { log } = await server.printed(/Listening on .*\n/);
		const [url, apiKey] = [/http:\S+/.exec(log)![0], /ws_\S+/.exec(log)![0]];
		await measureAll(engine, 'Built in', Object.keys(INPUTS));
		await measureAll(engine, 'By server', Object.keys(INPUTS), { baseUrl: url, apiKey });
		printTable(
			['Review, for each of 100 items', 'Hold', 'List Pending', 'Decide', 'Resolve'],
			[
				['Built in', ...(await reviewTimes(openFirewall({ home: join(folder, 'reviews') })))],
				['By server', ...(await reviewTimes(openFirewall({ url, apiKey })))],
			],
		);

		console.error('Filling the store…');
		const [full, sample] = [
			await Firewall.open({ home: engine.useNewHome() }),
			await Firewall.open({ home: join(folder, 'sample') }),
		];
		await fillStore(full, sample);
		await full.policies.apply('', 'bench');
		await Promise.all([full.close(), sample.close()]);
		await measureAll(
			engine,
			'Built in, a million records and tokens',
			Object.keys(INPUTS).slice(0, 3),
		);
	} finally {
		await server.stop();
		await engine.stop();
		rmSync(folder, { recursive: true });
	}
}
