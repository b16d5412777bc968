import { startMockModel } from '../test/support/models';
import {
	firewallNode,
	splitItems,
	webhook,
	workflow,
	type Link,
	type N8n,
	type WorkflowJson,
} from '../test/e2e/support';
import { agent, httpTool, openAiModel } from '../test/e2e/support/agent';
import { modelGuard, modelLinks } from '../test/e2e/support/model-guard';
import { ToolServer } from '../test/e2e/support/tool-server';
import { sideBySide, timed } from './measure';
import { withN8n } from './n8n';
import { TicketWriter } from './nodes/tickets';
import { duration, printTable } from './table';

const CALLS = 8;
const RESULT_SIZES = [1000, 20_000];

type Surface = 'Tool Gate' | 'Model Guard';

function agentWorkflow(version: number, toolUrl: string, surface?: Surface): WorkflowJson {
	const isGated = surface === 'Tool Gate';
	const tools = ['read_ticket', 'add_note', 'close_ticket'].map((name) =>
		httpTool(toolUrl, name, { id: 'number', text: 'string' }),
	);
	const nodes = [
		webhook({ responseMode: 'lastNode' }),
		splitItems(),
		agent(version),
		openAiModel(version),
		...tools,
	];
	const links: Link[] = [
		['Webhook', 'Items'],
		['Items', 'Agent'],
		...modelLinks('Model', ...(surface === 'Model Guard' ? ['Guard'] : []), 'Agent'),
		...tools.map(({ name }): Link => [name, isGated ? 'Gate' : 'Agent', 'ai_tool']),
	];
	if (!isGated) return workflow(surface ? [...nodes, modelGuard()] : nodes, links);
	return workflow(
		[...nodes, firewallNode('Gate', 'a2aFirewallToolGate')],
		[...links, ['Gate', 'Agent', 'ai_tool']],
	);
}

async function compare(
	n8n: N8n,
	tools: ToolServer,
	modelUrl: string,
	writer: TicketWriter,
	surface: Surface,
): Promise<void> {
	const openAiApi = await n8n.createCredential('openAiApi', {
		apiKey: 'mock',
		url: `${modelUrl}/v1`,
	});
	const [step, steps] = surface === 'Tool Gate' ? ['call', CALLS] : ['turn', CALLS + 1];
	const rows = [];
	for (const version of [3.1, 2.2]) {
		const contender = async (guardedBy?: Surface) => {
			const deployment = await n8n.deploy(agentWorkflow(version, tools.url, guardedBy), {
				openAiApi,
			});
			return async () => {
				tools.calls = [];
				const items = [{ task: writer.ticket(1000).text }];
				const milliseconds = await timed(async () => (await deployment.call({ items })).text());
				if (tools.calls.length !== CALLS)
					throw new Error('The agent did not make all of its calls.');
				return milliseconds;
			};
		};
		const contenders = { plain: await contender(), guarded: await contender(surface) };
		for (const bytes of RESULT_SIZES) {
			tools.answers.read_ticket = () => writer.ticket(bytes);
			const { plain, guarded } = await sideBySide(contenders, { rounds: 21, warmUp: 5 });
			const turn = plain / (CALLS + 1);
			const figures = [turn, (guarded - plain) / steps, Math.max(2, turn / 10)];
			rows.push([`Agent ${version}, results of ${bytes / 1000} KB`, ...figures.map(duration)]);
		}
	}
	printTable(['Case', 'Turn without it', `${surface} adds per ${step}`, 'Target'], rows);
}

export const toolGate = { run: () => compareAgents('Tool Gate') };

export async function compareAgents(surface: Surface): Promise<void> {
	console.log(
		`Whole executions of ${CALLS} calls in a real n8n, with a model and tools that answer at once.\n`,
	);
	const writer = new TicketWriter(2026);
	const tools = new ToolServer();
	await tools.start();
	const model = await startMockModel(({ toolResults: { length: id } }) => {
		model.requests.length = 0;
		const args = { id, text: writer.ticket(300).text };
		return id < CALLS ? { calls: [{ name: 'read_ticket', args }] } : { text: 'Done' };
	});
	try {
		await withN8n((n8n) => compare(n8n, tools, model.url, writer, surface));
	} finally {
		await Promise.all([tools.close(), model.close()]);
	}
}
