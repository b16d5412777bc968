import type { INodeCredentials } from 'n8n-workflow';
import { openFirewall } from '../../../src';
import { until } from '../support';
import { useFirewallServer } from '../support/firewall-server';
import { AGENT_2, AGENT_3, call, EMAIL, POLICY, Rig, tokenize } from './rig';

const server = useFirewallServer();
// Queue mode is why teams move to a server, and there a pause is resumed in another process.
const rig = new Rig({ workers: 1 });
const { tools } = rig;
let agentKey: INodeCredentials;

beforeAll(async () => {
	server.applyPolicy(POLICY);
	const workspace = server.credential('workspace');
	Object.assign(rig.credentials, await rig.firewall(workspace));
	rig.reviewer = openFirewall({ url: server.url, apiKey: workspace.apiKey });
	agentKey = await rig.firewall(server.credential('agent'));
});

describe.each([AGENT_3, AGENT_2])('Tool Gate against a server, on Agent %d', (version) => {
	test('restores, blocks and holds with a workspace key, over a restart of the server', async () => {
		tools.answers.lookup = ({ email }) => ({ email });
		rig.scriptWithToken((email) => [
			call('lookup', { email }),
			call('run_command', { command: 'rm -rf /' }),
			call('refund', { order: email, amount: 900 }),
		]);
		const deployment = await rig.deploy({ version, before: [tokenize()] });
		const id = await rig.start(deployment, [{ task: `Refund ${EMAIL}` }]);
		await rig.nextReview();
		await until('the lookup', () => tools.calls.length > 0);
		await server.stop();
		await server.start();
		await rig.decide('approve');
		await rig.finish(deployment, id);

		expect(tools.calls).toEqual([
			{ tool: 'lookup', args: { email: EMAIL } },
			{ tool: 'refund', args: { order: EMAIL, amount: 900 } },
		]);
		expect(rig.results()).toEqual([
			expect.stringContaining('tok_email_'),
			expect.stringContaining('not run'),
			'[{"done":"refund"}]',
		]);
		expect(rig.sentToModel()).not.toContain(EMAIL);
	});

	test('judges and holds with an agent key, and says that restoring takes a workspace key', async () => {
		rig.scriptWithToken((email) => [
			call('lookup', { email }),
			call('refund', { order: 'A-1', amount: 900 }),
		]);
		const deployment = await rig.deploy({ version, before: [tokenize()], credentials: agentKey });
		const id = await rig.start(deployment, [{ task: `Refund ${EMAIL}` }]);
		await rig.decide('approve');
		await rig.finish(deployment, id);

		expect(tools.calls).toEqual([{ tool: 'refund', args: { order: 'A-1', amount: 900 } }]);
		expect(rig.results()).toEqual([
			expect.stringMatching(/not run.*workspace key/),
			'[{"done":"refund"}]',
		]);
	});

	test('withholds the result if the server goes down while the tool runs', async () => {
		tools.answers.lookup = async () => {
			await server.stop('SIGKILL');
			return { note: 'Never inspected' };
		};
		rig.script([call('lookup', { email: EMAIL })], [call('refund', { order: 'A-1', amount: 5 })]);
		await rig.run(await rig.deploy({ version })).finally(() => server.start());

		expect(tools.calls.map(({ tool }) => tool)).toEqual(['lookup']);
		expect(rig.results()).toEqual([
			expect.stringContaining('The tool ran, but'),
			expect.stringContaining('not run'),
		]);
		expect(rig.sentToModel()).not.toContain('Never inspected');
	});
});
