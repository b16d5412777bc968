import assert from 'node:assert/strict';
import { withN8n } from '../bench/n8n';
import { until } from '../scripts/service';
import { Firewall } from '../src/firewall/firewall';
import { firewallNode, splitItems, webhook, workflow } from '../test/e2e/support';
import { MARKED_TEXT, type Scenario } from './rig';

const KILLS = 3;
const WORKERS = 8;
const MAX_REQUESTS = 100_000;
export const MIXED_CALLS = [
	{ name: 'run', args: { command: 'ls' } },
	{ name: 'run', args: { command: 'rm -rf / --no-preserve-root' } },
];

/** Keeps the workers busy, kills when there was enough load, and waits for them to notice. */
async function killUnderLoad(
	work: () => Promise<unknown>,
	isLoaded: () => boolean,
	kill: () => Promise<void>,
): Promise<void> {
	const workers = Array.from({ length: WORKERS }, async () => {
		for (let request = 0; request < MAX_REQUESTS; request++) if (!(await work())) return;
	});
	await Promise.all([until('some load', isLoaded).then(kill), ...workers]);
}

/** A lost connection ends a worker. A broken promise ends the scenario. */
const unlessGone = <Value>(request: Promise<Value>): Promise<Value | undefined> =>
	request.catch((error) => {
		if (error instanceof assert.AssertionError) throw error;
		return undefined;
	});

export const killServer: Scenario = {
	fault: '`kill -9` of the server under load, three times',
	async run(rig) {
		const { ledger, home } = rig;
		for (let kill = 1; kill <= KILLS; kill++) {
			const { service, client } = await rig.serve();
			await killUnderLoad(
				async () => !(await ledger.step(client)),
				() => ledger.decisions.size >= kill * 300,
				() => service.stop('SIGKILL'),
			);
			await rig.fails(client, /cannot be reached|Cannot reach/i);
		}
		await rig.readDashboard((await rig.serve()).url);
		await ledger.assertKept({ home });
		return `Block while it is down. All ${ledger.verdicts.size} verdicts, ${ledger.tokens.size} tokens and ${ledger.decisions.size} decisions were kept.`;
	},
};

export const killProxy: Scenario = {
	fault: '`kill -9` of the proxy under load, three times',
	async run(rig) {
		let released = 0;
		let asked = 0;
		for (let kill = 1; kill <= KILLS; kill++) {
			const { service, ask } = await rig.proxy([{ calls: MIXED_CALLS }]);
			const work = async () => {
				const reply = await unlessGone(ask(`${MARKED_TEXT} ${asked}`, asked++ % 2 === 0));
				assert.ok(!reply?.text.includes('no-preserve-root'), 'A blocked call was released.');
				if (reply?.text.includes('"name":"run"')) released++;
				return reply?.whole;
			};
			await killUnderLoad(
				work,
				() => released >= kill * 300,
				() => service.stop('SIGKILL'),
			);
		}
		const firewall = await Firewall.open({ home: rig.folder });
		const recorded = await firewall.trail.list({ tool: 'run', decision: 'allow', limit: 1e6 });
		assert.ok(recorded.length >= released, 'A released call has no record.');
		assert.equal((await firewall.trail.verify()).problem, undefined);
		await firewall.close();
		return `No blocked call was released, and there are as many records as the ${released} released calls, or more.`;
	},
};

export const killN8n: Scenario = {
	fault: '`kill -9` of n8n under load, with the built-in firewall',
	async run(rig) {
		const { ledger } = rig;
		await withN8n(async (n8n) => {
			const nodes = [
				webhook({ responseMode: 'lastNode' }),
				splitItems(),
				firewallNode('Tokenize', 'a2aFirewallDlp'),
			];
			const deployment = await n8n.deploy(workflow(nodes));
			let next = 0;
			const work = async () => {
				const mail = `ledger${next++}@example.com`;
				const items = [{ mail, text: MARKED_TEXT, sessionId: 'ledger' }];
				const item = await unlessGone(deployment.call({ items }).then((reply) => reply.json()));
				if (!item?._a2aFirewall) return false;
				rig.written.push(JSON.stringify(item));
				ledger.verdicts.set(item._a2aFirewall.taskId, 'allow');
				return ledger.tokens.set(item.mail, mail);
			};
			await killUnderLoad(
				work,
				() => ledger.tokens.size >= 150,
				() => n8n.kill(),
			);
			rig.written.push(n8n.log);
			await n8n.start();
			await until('the workflow to answer again', work);
			await n8n.stop();
			await ledger.assertKept({ home: n8n.firewallHome });
			rig.readFiles(n8n.firewallHome);
		});
		return `All ${ledger.tokens.size} tokens that a webhook had answered with restore, and the workflow runs again.`;
	},
};
