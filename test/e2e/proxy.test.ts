import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockModel, type MockModel } from '../support/models';
import { installation, Service, splitItems, useN8n, webhook, workflow } from './support';
import { agent, httpTool, openAiModel } from './support/agent';
import { ToolServer } from './support/tool-server';

const KEY = 'pk_n8n_local';
const REAL_KEY = 'real-provider-key';

const n8n = useN8n();
const tools = new ToolServer();
let model: MockModel;
let proxy: Service;
let credential: { apiKey: string; url: string };

beforeAll(async () => {
	model = await startMockModel();
	await tools.start();
	const config = {
		default_upstream: 'openai',
		upstreams: { openai: { base_url: model.url } },
		keys: { [KEY]: { subject: 'n8n-prod', upstream: 'openai' } },
	};
	mkdirSync(n8n.firewallHome, { recursive: true });
	writeFileSync(join(n8n.firewallHome, 'proxy.json'), JSON.stringify(config));

	const cli = join(installation().packageFolder, 'dist', 'cli.js');
	const env = { N8N_USER_FOLDER: n8n.userFolder, OPENAI_API_KEY: REAL_KEY };
	proxy = new Service('the proxy', [process.execPath, cli, 'proxy', '--port', '0'], { env });
	await proxy.printed(/Keys: virtual keys/);
	credential = { apiKey: KEY, url: /Base URL: (\S+)/.exec(proxy.log)![1] };
});
beforeEach(() => tools.reset());
afterAll(() => Promise.all([proxy.stop(), model.close(), tools.close()]));

it("keeps n8n's credential test green, and red for an unknown key", async () => {
	const statusOf = async (data: object) => {
		const credentials = {
			...(await n8n.createCredential('openAiApi', data)),
			type: 'openAiApi',
			data,
		};
		return (await n8n.api.rest('POST', '/credentials/test', { credentials })).status;
	};
	expect(await statusOf(credential)).toBe('OK');
	expect(await statusOf({ ...credential, apiKey: 'unknown' })).toBe('Error');
	expect(model.reads).toMatchObject([
		{ path: '/v1/models', headers: { authorization: `Bearer ${REAL_KEY}` } },
	]);
});

describe.each([
	[3.1, '/v1/responses', false],
	[3.1, '/v1/responses', true],
	[2.2, '/v1/chat/completions', false],
	[2.2, '/v1/chat/completions', true],
])('Agent %s on %s, streamed: %s', (version, path, streamed) => {
	async function answerTo(task: string): Promise<string> {
		const trigger = webhook({ responseMode: streamed ? 'streaming' : 'lastNode' });
		const tool = httpTool(tools.url, 'run_command', { command: 'string' });
		const flow = workflow(
			[trigger, splitItems(), agent(version), openAiModel(version), tool],
			[
				['Webhook', 'Items'],
				['Items', 'Agent'],
				['Model', 'Agent', 'ai_languageModel'],
				['run_command', 'Agent', 'ai_tool'],
			],
		);
		const openAiApi = await n8n.createCredential('openAiApi', credential);
		const reply = await (await n8n.deploy(flow, { openAiApi })).call({ items: [{ task }] });
		const lines = (await reply.text())
			.trim()
			.split('\n')
			.map((line) => JSON.parse(line));
		expect(model.requests.at(-1)).toMatchObject({ path, streamed });
		return streamed ? lines.map(({ content }) => content ?? '').join('') : lines[0].output;
	}

	it('leaves an ordinary answer as it was', async () => {
		model.script([{ text: 'Paris is the capital of France. 🎉' }]);
		expect(await answerTo('What is the capital of France?')).toBe(
			'Paris is the capital of France. 🎉',
		);
	});

	it('stops rm -rf / before the tool node runs, and records each step', async () => {
		const run = (command: string) => ({ calls: [{ name: 'run_command', args: { command } }] });
		model.script([run('df -h'), run('rm -rf / --no-preserve-root')]);
		const answer = await answerTo(`Free some space (${version}, ${streamed})`);
		expect(answer).toContain('The call to run_command was not run.');
		expect(tools.calls).toEqual([{ tool: 'run_command', args: { command: 'df -h' } }]);

		const steps = n8n
			.cli(['trail', 'show'])
			.split('\n')
			.filter((line) => line.includes('run_command'));
		expect(steps).toContainEqual(expect.stringMatching(/allow.*n8n-prod/));
		expect(steps).toContainEqual(expect.stringMatching(/block.*n8n-prod/));
	});
});
