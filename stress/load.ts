import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../bench/measure';
import { TicketWriter } from '../bench/nodes/tickets';
import { run } from '../scripts/run';
import type { Service } from '../scripts/service';
import { MIXED_CALLS } from './kills';
import { MARKED_TEXT, type Scenario } from './rig';

const MB = 2 ** 20;
const HEAP_CAP_MB = 512;
const SOAK_SECONDS = Number(process.env.SOAK_SECONDS ?? 600);
const SOAK_PAUSE_MS = 40;
const ALLOWED_GROWTH = 1.15;

const prose = (megabytes: number): string =>
	MARKED_TEXT + ' The parcel left on Monday.'.repeat((megabytes * MB) / 27);

export const limits: Scenario = {
	fault: `Input past each limit, with a heap of ${HEAP_CAP_MB} MB`,
	async run(rig) {
		const options = { nodeArgs: [`--max-old-space-size=${HEAP_CAP_MB}`] };
		const { url, apiKey, client } = await rig.serve(options);
		const post = async (body: string, expected: RegExp): Promise<void> => {
			const reply = await fetch(`${url}/v1/batch`, {
				method: 'POST',
				headers: { authorization: `Bearer ${apiKey}` },
				body,
			});
			const text = `${reply.status} ${await reply.text()}`;
			rig.written.push(text);
			assert.match(text, expected);
		};
		const batch = (...events: object[]): string => JSON.stringify({ events });
		const nested = (levels: number): string =>
			`{"events":[{"kind":"prompt","args":${'['.repeat(levels)}${']'.repeat(levels)}}]}`;
		await post(batch({ kind: 'tool_result', text: prose(15) }), /^200 .*"decision":"allow"/);
		await post(batch({ kind: 'tool_result', text: prose(17) }), /^200 .*"decision":"block".*16 MB/);
		await post(batch({ kind: 'tool_result', text: prose(65) }), /^413 .*64 MB/);
		for (const levels of [101, 1_000_000])
			await post(nested(levels), /"decision":"block".*100 levels/);
		await post(batch(...Array(5001).fill({ kind: 'prompt', text: MARKED_TEXT })), /^422 .*5,?000/);
		const command = `echo ${'$('.repeat(50_000)}`;
		await post(
			batch({ kind: 'tool_call', tool: 'Bash', args: { command } }),
			/^200 .*"decision":"(review|block)"/,
		);
		await rig.works(client);

		const { ask } = await rig.proxy([{ text: 'Hello.' }], options);
		for (const [megabytes, status] of [
			[15, 200],
			[17, 413],
			[101, 413],
			[0, 200],
		]) {
			assert.equal((await ask(prose(megabytes))).status, status, `${megabytes} MB`);
		}
		return 'Server and proxy refuse each and name the limit, take 15 MB, and go on working.';
	},
};

const residentMegabytes = ({ pid }: Service): number =>
	Number(run('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

export const soak: Scenario = {
	fault: `${SOAK_SECONDS / 60} minutes of steady work`,
	async run(rig) {
		const server = await rig.serve();
		const proxy = await rig.proxy([{ text: 'Hello.', calls: MIXED_CALLS }]);
		const writer = new TicketWriter(600);
		const samples = { server: [] as number[], proxy: [] as number[] };
		let rounds = 0;
		for (const end = Date.now() + SOAK_SECONDS * 1000; Date.now() < end; rounds++) {
			await rig.works(server.client, 1);
			const [{ error }] = await server.client.judge([
				{
					kind: 'tool_result',
					args: writer.ticket(2000),
					mask: {},
					session: `chat-${rounds}`,
					review: { skip: true },
				},
			]);
			assert.equal(error, undefined);
			assert.equal((await proxy.ask(`${MARKED_TEXT} ${rounds}`, rounds % 2 === 0)).status, 200);
			if (rounds % 50 === 0) {
				samples.server.push(residentMegabytes(server.service));
				samples.proxy.push(residentMegabytes(proxy.service));
			}
			await sleep(SOAK_PAUSE_MS);
		}
		await rig.readDashboard(server.url);
		await rig.ledger.assertKept({ home: rig.home });

		const figures = Object.entries(samples).map(([name, all]) => {
			const quarter = Math.ceil(all.length / 4);
			const [early, late] = [median(all.slice(quarter, 2 * quarter)), median(all.slice(-quarter))];
			const figure = `${name} ${early.toFixed(0)} and ${late.toFixed(0)} MB`;
			assert.ok(late <= early * ALLOWED_GROWTH, `Memory grew: ${figure}.`);
			return figure;
		});
		return `${rounds * 4} requests, none failed. Resident memory in the second and last quarter: ${figures.join(', ')}.`;
	},
};
