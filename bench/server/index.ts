import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../scripts/run';
import { Service, until } from '../../scripts/service';
import { firewallNode, node, splitItems, webhook, workflow } from '../../test/e2e/support';
import { sideBySide } from '../measure';
import { withN8n } from '../n8n';
import { TicketWriter } from '../nodes/tickets';
import { duration, figure, printTable } from '../table';
import { requestsPerSecond } from './load';

const REQUESTS_PER_ROUND = 10_000;
const CONNECTIONS = 64;
const ITEMS_IN_N8N = 1000;

interface Servers {
	echo: string;
	url: string;
	key: string;
}

const writer = new TicketWriter(8000);

/** With every field that the public Guard node sends. */
const inspectBody = (): string =>
	JSON.stringify({
		task_id: randomUUID(),
		root_task_id: randomUUID(),
		receiver_agent_id: 'openai:gpt-4o',
		task_type: 'workflow_step',
		payload: writer.ticket(1000),
		sdk_version: 'n8n-0.1.0',
		nonce: randomUUID(),
		timestamp: new Date().toISOString(),
		metadata: { source: 'n8n', workflow_id: 'w1', execution_id: '1', node_name: 'Guard' },
	});

const batchBody = (): string =>
	JSON.stringify({
		events: [{ kind: 'workflow_step', tool: 'openai:gpt-4o', args: writer.ticket(1000) }],
	});

async function compareRequests({ echo, url, key }: Servers): Promise<void> {
	const load = (url: string, path: string, expected: string, body: () => string) => () =>
		requestsPerSecond(
			{ url, key, path, expected },
			Array.from({ length: REQUESTS_PER_ROUND }, body),
			CONNECTIONS,
		);
	const ECHO = 'A bare node:http JSON echo';
	const rates = await sideBySide(
		{
			[ECHO]: load(echo, '/', '"payload"', inspectBody),
			'/v1/firewall/inspect': load(url, '/v1/firewall/inspect', '"evidence_id":"', inspectBody),
			'/v1/batch, one event': load(url, '/v1/batch', '"revision"', batchBody),
		},
		{ rounds: 3 },
	);
	console.log(`One new 1 KB ticket a request, on ${CONNECTIONS} connections; SQLite trail.\n`);
	printTable(
		['Server', 'Requests a second', 'Share of the echo'],
		Object.entries(rates).map(([name, rate]) => [
			name,
			rate,
			`${figure((100 * rate) / rates[ECHO])}%`,
		]),
	);
}

async function compareInN8n({ echo, url, key }: Servers): Promise<void> {
	await withN8n(async (n8n) => {
		const credential = await n8n.createCredential('a2aFirewallApi', { baseUrl: url, apiKey: key });
		const perItem = async (step: ReturnType<typeof node>) => {
			const deployment = await n8n.deploy(workflow([webhook(), splitItems(), step]), {
				a2aFirewallApi: credential,
			});
			return async () => {
				const items = Array.from({ length: ITEMS_IN_N8N }, () => writer.ticket(1000));
				const execution = await deployment.run({ items });
				const failed = execution.json(step.name, 1).some((item) => item._a2aFirewall.error);
				if (execution.status !== 'success' || failed) throw new Error(`${step.name} failed.`);
				return execution.runs(step.name)[0].executionTime / ITEMS_IN_N8N;
			};
		};
		const { guard, requests } = await sideBySide(
			{
				guard: await perItem(firewallNode('Guard', 'a2aFirewallGuard')),
				requests: await perItem(
					node('HTTP Request', 'httpRequest', 4.2, {
						method: 'POST',
						url: echo,
						sendBody: true,
						specifyBody: 'json',
						jsonBody: '={{ $json }}',
					}),
				),
			},
			{ rounds: 3 },
		);
		printTable(
			[`In a real n8n, ${figure(ITEMS_IN_N8N)} items of 1 KB`, 'Per item', 'Times as fast'],
			[
				['HTTP Request node, one request an item to the echo', duration(requests), 1],
				['Guard against the server', duration(guard), requests / guard],
			],
		);
	});
}

export async function run(): Promise<void> {
	const home = mkdtempSync(join(tmpdir(), 'a2a-bench-server-'));
	const reporting = ['--require', join(__dirname, '..', 'proxy', 'report-memory.js')];
	const serve = [join(PROJECT_ROOT, 'dist', 'cli.js'), 'serve', '--home', home, '--port', '0'];
	const echo = new Service('The echo', [process.execPath, join(__dirname, 'echo.js')]);
	const server = new Service('The server', [process.execPath, ...reporting, ...serve], { env: {} });
	const urlOf = async (service: Service) =>
		/http:\S+/.exec((await service.printed(/Listening on .*\n/)).log)![0];
	try {
		const servers = {
			echo: await urlOf(echo),
			url: await urlOf(server),
			key: /ws_\S+/.exec(server.log)![0],
		};
		await compareRequests(servers);
		await compareInN8n(servers);
	} finally {
		await Promise.all([echo.stop(), server.stop()]);
		rmSync(home, { recursive: true });
	}
	const [, kilobytes] = await until('its last words', () => /Peak: (\d+)/.exec(server.log));
	console.log(`The server's resident memory peaked at ${figure(Number(kilobytes) / 1024)} MB.`);
}
