import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Firewall } from '../../src/firewall/firewall';
import { AGENTS, outcomeOf } from '../support/coding-agents';
import { firewallNode, Service, splitItems, webhook, workflow } from './support';
import { agent, openAiModel } from './support/agent';
import { installedCommand } from './support/installation';
import { modelGuard, modelLinks } from './support/model-guard';
import { AGENT_2, gate, POLICY, Rig } from './tool-gate/rig';

const EVENTS = [
	{ tool: 'run_command', args: { command: 'ls -la' }, decision: 'allow', rule: '' },
	{
		tool: 'run_command',
		args: { command: 'git push --force' },
		decision: 'block',
		rule: 'git-force-push',
	},
	{ tool: 'refund', args: { order: 'A1', amount: 20 }, decision: 'allow', rule: '' },
	{ tool: 'refund', args: { order: 'A1', amount: 900 }, decision: 'review', rule: 'large-refund' },
];
const NO_WAIT = { waitSeconds: 0 };

const rig = new Rig();
const services = [];
let firewall;

const command = (...args) => [installedCommand(), ...args, '--home', rig.n8n.firewallHome];
async function start(...args) {
	const service = new Service(args[0], [process.execPath, ...command(...args, '--port', '0')], {
		env: {},
	});
	services.push(service);
	await service.printed(/http:\/\/127\.0\.0\.1:\d+/);
	return /http:\/\/127\.0\.0\.1:\d+/.exec(service.log)[0];
}
const post = async (url, key, body) =>
	(
		await fetch(url, {
			method: 'POST',
			headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
			body: JSON.stringify(body),
		})
	).json();

beforeAll(async () => {
	firewall = await Firewall.open({ home: rig.n8n.firewallHome });
	await firewall.policies.apply(POLICY, 'test');
	Object.assign(rig.credentials, await rig.firewall({}));
});
afterAll(() => Promise.all([firewall.close(), ...services.map((service) => service.stop())]));

/** Runs an agent that proposes the call, and tells whether its tool ran. */
function throughAgent(deployment) {
	return async ({ tool, args }) => {
		rig.tools.reset();
		rig.script([{ name: tool, args }]);
		await rig.run(deployment);
		return rig.tools.calls.length === 1;
	};
}

// Each gives a function that sends one event, and tells whether the surface let it through.
const SURFACES = {
	async guard() {
		const guard = firewallNode('Guard', 'a2aFirewallGuard', {
			taskType: 'tool_call',
			receiverAgentId: '={{ $json.tool }}',
			payload: '={{ $json.args }}',
		});
		const deployment = await rig.n8n.deploy(
			workflow([webhook(), splitItems(), guard]),
			rig.credentials,
		);
		return async ({ tool, args }) =>
			(await deployment.run({ items: [{ tool, args }] })).items('Guard').length === 1;
	},
	'tool-gate': async () =>
		throughAgent(await rig.deploy({ version: AGENT_2, gate: gate('Gate', NO_WAIT) })),
	async 'model-guard'() {
		const tools = [
			rig.tool('refund', { order: 'string', amount: 'number' }),
			rig.tool('run_command', { command: 'string' }),
		];
		const flow = workflow(
			[
				webhook(),
				splitItems(),
				agent(AGENT_2),
				modelGuard(NO_WAIT),
				openAiModel(AGENT_2),
				...tools,
			],
			[
				['Webhook', 'Items'],
				['Items', 'Agent'],
				...modelLinks('Model', 'Guard', 'Agent'),
				...tools.map(({ name }) => [name, 'Agent', 'ai_tool']),
			],
		);
		return throughAgent(await rig.n8n.deploy(flow, rig.credentials));
	},
	async api() {
		const { key } = await firewall.keys.create('workspace', 'test', 'test');
		const url = `${await start('serve')}/v1/firewall/inspect`;
		return async ({ tool, args }) =>
			(
				await post(url, key, {
					task_id: randomUUID(),
					task_type: 'tool_call',
					receiver_agent_id: tool,
					payload: args,
				})
			).allowed_to_proceed;
	},
	async proxy() {
		writeFileSync(
			join(rig.n8n.firewallHome, 'proxy.json'),
			JSON.stringify({
				review_wait_seconds: 0,
				upstreams: { openai: { base_url: rig.model.url } },
			}),
		);
		const url = `${await start('proxy')}/v1/chat/completions`;
		return async ({ tool, args }) => {
			rig.script([{ name: tool, args }]);
			const { choices } = await post(url, 'provider-key', {
				model: 'mock',
				messages: [{ role: 'user', content: 'Help me' }],
			});
			return choices[0].message.tool_calls?.length === 1;
		};
	},
	...Object.fromEntries(
		Object.entries(AGENTS).map(([name, { input, schema }]) => [
			`hook ${name}`,
			async () =>
				({ tool, args }) => {
					const { stdout } = spawnSync(process.execPath, command('hook', name), {
						input: JSON.stringify(input.before('/srv/project', tool, args)),
					});
					return outcomeOf(schema.before.parse(JSON.parse(stdout))) === 'pass';
				},
		]),
	),
};

it.each(Object.keys(SURFACES))('%s gives each event the same verdict and rule', async (name) => {
	const send = await SURFACES[name]();
	for (const event of EVENTS) {
		const [{ seq }] = await firewall.trail.list({ limit: 1 });
		expect([event, await send(event)]).toEqual([event, event.decision === 'allow']);
		const records = await firewall.trail.list({ after: seq, type: 'verdict' });
		const { tool, decision, rule } = event;
		expect(records.filter(({ detail }) => detail.kind === 'tool_call')).toMatchObject([
			{ surface: name.split(' ')[0], tool, decision, rule },
		]);
	}
});

it('leaves one trail that verifies', () => {
	expect(
		spawnSync(process.execPath, command('trail', 'verify'), { encoding: 'utf8' }).stdout,
	).toMatch(/^The trail is whole: \d{2,} records/);
});
