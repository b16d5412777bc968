import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../scripts/run';
import { freePort, Service, until } from '../../scripts/service';
import { Firewall } from '../../src/firewall/firewall';
import { sideBySide, timed } from '../measure';
import { duration, printTable } from '../table';
import { fillStore } from './full-store';

type Read = (page: string) => Promise<string>;

const PAGES = [
	'sign-in',
	'',
	'?period=week',
	'?period=month',
	'reviews',
	'reviews?show=decided',
	'review?id=ID',
	'trail',
	'trail?before=1000',
	'trail?show=block&period=day',
	'trail?show=change',
	'trail?rule=large-refund',
	'trail?agent=support-bot-1',
	// These three find nothing, which takes the longest search.
	'trail?agent=support-bot-1&show=block',
	'trail?agent=support-bot-1&rule=prompt-injection',
	'trail?rule=prompt-injection&show=review',
	'trail?agent=support-bot-1&session=run-1000001',
	'session?name=run-1000001',
	'record?number=1',
	'agents',
	'policy',
	'keys',
];

export async function run(): Promise<void> {
	const folder = mkdtempSync(join(tmpdir(), 'a2a-bench-'));
	const servers: Service[] = [];

	async function serve(firewall: Firewall): Promise<Read> {
		const { key } = await firewall.keys.create('workspace', 'bench', 'bench');
		await firewall.close();
		const port = String(await freePort());
		const command = [join(PROJECT_ROOT, 'dist/cli.js'), 'serve', '--home', firewall.core.home];
		servers.push(
			new Service('The server', [process.execPath, ...command, '--port', port], { env: {} }),
		);
		await servers.at(-1)!.printed(/Listening/);
		const url = `http://127.0.0.1:${port}/`;
		const body = new URLSearchParams({ key });
		const { headers } = await fetch(`${url}sign-in`, { method: 'POST', body, redirect: 'manual' });
		const cookie = headers.getSetCookie()[0].split(';')[0];
		return async (page) => {
			const reply = await fetch(url + page, { headers: { cookie }, redirect: 'error' });
			if (reply.status >= 500) throw new Error(`/${page} failed.`);
			return reply.text();
		};
	}

	try {
		const open = (name: string) => Firewall.open({ home: join(folder, name) });
		const [full, sample] = [await open('full'), await open('sample')];
		console.error('Filling the store…');
		await fillStore(full, sample).finally(() => sample.close());
		const [{ id }] = await full.reviews.list({ limit: 1 });
		await measure(await serve(await open('empty')), await serve(full), id);
	} finally {
		for (const server of servers) await server.stop();
		rmSync(folder, { recursive: true });
	}
}

async function measure(empty: Read, full: Read, reviewId: string): Promise<void> {
	const verifying = await timed(() =>
		until('the chain', async () => (await full('trail')).includes('is whole'), 600_000),
	);
	await empty('trail');
	const rows = [];
	for (const name of PAGES) {
		const page = name.replace('ID', reviewId);
		const [firstEmpty, first] = [await timed(() => empty(page)), await timed(() => full(page))];
		const times = await sideBySide(
			{ empty: () => timed(() => empty(page)), full: () => timed(() => full(page)) },
			{ rounds: 31, warmUp: 10 },
		);
		const figures = [times.empty, times.full].map(duration);
		const firsts = [firstEmpty, first].map(duration);
		rows.push([
			`\`/${name}\``,
			...figures,
			times.full / times.empty,
			...firsts,
			first / times.empty,
		]);
	}
	console.log('Median time of a page over HTTP. Full: a million records and a million tokens.\n');
	printTable(
		[
			'Page',
			'Empty',
			'Full',
			'Times slower',
			'First view, empty',
			'First view, full',
			'Times the empty median',
		],
		rows,
	);
	console.log(`The first check of the whole chain took ${duration(verifying)}, in the background.`);
}
