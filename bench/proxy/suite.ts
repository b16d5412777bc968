import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../scripts/run';
import { freePort, Service, until } from '../../scripts/service';
import { sideBySide } from '../measure';
import { duration, figure, printTable } from '../table';
import {
	bodyOf,
	conversationOf,
	nextMessage,
	prose,
	send,
	startUpstream,
	type Message,
	type Target,
} from './traffic';

const KEY = 'pk_bench';
const STREAMS = 500;
const TURNS_PER_CONVERSATION = 20;
const PEER = '@portkey-ai/gateway';

interface Scenario {
	name: string;
	rounds: number;
	/** The peer answers a streamed request with an error. */
	withoutPeer?: boolean;
	/** Makes one contender's measurement, with a conversation of its own. */
	measure(target: Target): (round: number) => Promise<number>;
}

const small = (): Message[] => [
	{ role: 'system', content: prose(1024) },
	{ role: 'user', content: prose(1024) },
];

function growing(kilobytes: number, opening = ''): Scenario['measure'] {
	return (target) => {
		let messages: Message[] = [];
		return async (round) => {
			if (round % TURNS_PER_CONVERSATION === 0) {
				messages = conversationOf(kilobytes - TURNS_PER_CONVERSATION / 2);
				messages[0].content += opening;
				await send(target, bodyOf('text', messages));
			}
			messages.push(nextMessage(messages));
			return (await send(target, bodyOf('text', messages))).end;
		};
	};
}

const fresh =
	(body: () => Buffer, moment: 'first' | 'end' = 'end'): Scenario['measure'] =>
	(target) =>
	async () =>
		(await send(target, body()))[moment];

const SCENARIOS: Scenario[] = [
	{ name: '2 KB, all of it new', rounds: 1000, measure: fresh(() => bodyOf('text', small())) },
	{
		name: '2 KB, and a call in the reply',
		rounds: 400,
		measure: fresh(() => bodyOf('call', small())),
	},
	{
		name: '2 KB, to the first streamed text',
		withoutPeer: true,
		rounds: 100,
		measure: fresh(() => bodyOf('stream', small()), 'first'),
	},
	{ name: '200 KB, grown by one message', rounds: 200, measure: growing(200) },
	{
		name: '200 KB, grown by one message, with a secret to mask',
		rounds: 100,
		measure: growing(200, ` The token is ghp_${'aB3xZ9qL7mK2'.repeat(3)}.`),
	},
	{
		name: '200 KB, all of it new',
		rounds: 20,
		measure: fresh(() => bodyOf('text', conversationOf(200))),
	},
	{ name: '2 MB, grown by one message', rounds: 10, measure: growing(2000) },
];

/** Gives the peak of the proxy's resident memory, in megabytes. */
async function withProxy(
	upstream: string,
	use: (target: Target) => Promise<unknown>,
): Promise<number> {
	const home = mkdtempSync(join(tmpdir(), 'a2a-bench-proxy-'));
	const config = {
		upstreams: { openai: { base_url: upstream } },
		keys: { [KEY]: { subject: 'bench' } },
	};
	writeFileSync(join(home, 'proxy.json'), JSON.stringify(config));
	const node = [process.execPath, '--require', join(__dirname, 'report-memory.js')];
	const command = [...node, join(PROJECT_ROOT, 'dist', 'cli.js'), 'proxy', '--port', '0'];
	const service = new Service('the proxy', command, {
		env: { A2A_FIREWALL_HOME: home, OPENAI_API_KEY: 'unused' },
	});
	try {
		const [url] = /http:\S+/.exec((await service.printed(/Base URL/)).log)!;
		await use({ url, headers: { authorization: `Bearer ${KEY}` } });
	} finally {
		await service.stop();
		rmSync(home, { recursive: true });
	}
	const [, kilobytes] = await until('its last words', () => /Peak: (\d+)/.exec(service.log));
	return Number(kilobytes) / 1024;
}

async function startPeer(upstream: string): Promise<{ target: Target; service: Service }> {
	const port = await freePort();
	const script = join(PROJECT_ROOT, 'bench', 'node_modules', PEER, 'build', 'start-server.js');
	const command = [process.execPath, script, `--port=${port}`, '--headless'];
	const service = await new Service(PEER, command, { env: { NODE_ENV: 'production' } }).printed(
		/Ready/,
	);
	const headers = {
		authorization: 'Bearer unused',
		'x-portkey-provider': 'openai',
		'x-portkey-custom-host': `${upstream}/v1`,
	};
	return { service, target: { url: `http://127.0.0.1:${port}`, headers } };
}

async function compareLatency(direct: Target, ours: Target, gateway?: Target): Promise<void> {
	const rows: string[][] = [];
	for (const { name, rounds, withoutPeer, measure } of SCENARIOS) {
		console.error(name);
		const peer = withoutPeer ? undefined : gateway;
		const contenders = {
			direct: measure(direct),
			ours: measure(ours),
			peer: measure(peer ?? direct),
		};
		const times = await sideBySide(contenders, { rounds, warmUp: rounds });
		const [added, peerAdded] = [times.ours - times.direct, times.peer - times.direct];
		const beside = peer ? [duration(peerAdded), figure(added / peerAdded)] : ['', ''];
		rows.push([name, duration(times.direct), duration(added), ...beside]);
	}
	console.log('Median latency that each adds. The peer scans nothing and keeps no trail.\n');
	printTable(['Request', 'Direct', 'a2a-firewall adds', `${PEER} adds`, 'Ratio'], rows);
}

async function measureMemory(upstream: string): Promise<void> {
	const rows: Array<Array<string | number>> = [];
	for (const [streams, kilobytes] of [
		[1, 2],
		[STREAMS, 2],
		[STREAMS, 20],
	]) {
		const model = streams === 1 ? 'stream' : 'slow';
		const bodies = Array.from({ length: streams }, () => bodyOf(model, conversationOf(kilobytes)));
		const peak = await withProxy(upstream, (target) =>
			Promise.all(bodies.map((body) => send(target, body))),
		);
		rows.push([streams, `${kilobytes} KB`, peak]);
	}
	printTable(['Streams at once', 'Each request', 'Peak resident memory (MB)'], rows);
}

async function main(): Promise<void> {
	const upstream = await startUpstream(STREAMS);
	const peer = process.argv.includes('--peer') ? await startPeer(upstream.url) : undefined;
	try {
		const direct = { url: upstream.url, headers: {} };
		await withProxy(upstream.url, (ours) => compareLatency(direct, ours, peer?.target));
		await measureMemory(upstream.url);
	} finally {
		await peer?.service.stop();
		upstream.close();
	}
}

void main();
