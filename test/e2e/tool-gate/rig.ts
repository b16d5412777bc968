import type { INode, INodeCredentials } from 'n8n-workflow';
import { openFirewall, type FirewallClient } from '../../../src';
import { startMockModel, type MockModel } from '../../support/models';
import type { ScriptedCall } from '../../support/models/turn';
import {
	firewallNode,
	splitItems,
	until,
	useN8n,
	webhook,
	workflow,
	type Deployment,
	type Link,
	type WorkflowJson,
} from '../support';
import { agent, httpTool, openAiModel } from '../support/agent';
import type { N8n, N8nOptions } from '../support/n8n';
import { ToolServer } from '../support/tool-server';

export const AGENT_3 = 3.1;
export const AGENT_2 = 2.2;

export const POLICY = `rules:
  - { id: large-refund, action: review, when: tool == "refund" && args.amount > 500, reason: Refunds above 500 need approval }
`;

/** Stands in a field of every input item that no prompt uses. */
const PRIVATE = 'quartz-heron-private-field';

export const call = (name: string, args: object) => ({ name, args });

export const EMAIL = 'noor.haddad@example.com';
export const tokenize = () => firewallNode('Tokenize', 'a2aFirewallDlp', { fields: 'task' });
export const tokenIn = (text: string) => /tok_email_[a-z2-7]{12}/.exec(text)![0];

export function gate(name = 'Gate', options: object = {}, settings: Partial<INode> = {}): INode {
	return firewallNode(name, 'a2aFirewallToolGate', { options }, settings);
}

interface AgentSetup {
	version: number;
	/** Behind the gate. Default: `lookup`, `refund`, `run_command` and `send_mail`. */
	tools?: INode[];
	gate?: INode;
	/** On the main path before the agent. */
	before?: INode[];
	extra?: { nodes: INode[]; links: Link[] };
	credentials?: INodeCredentials;
}

/** A real n8n between a scripted model and a tool server, both of which keep what they receive. */
export class Rig {
	readonly n8n: N8n;
	readonly tools = new ToolServer();
	model!: MockModel;
	reviewer!: FirewallClient;
	credentials: INodeCredentials = {};

	constructor(options?: N8nOptions) {
		this.n8n = useN8n(options);
		beforeAll(async () => {
			this.reviewer = openFirewall({ home: this.n8n.firewallHome });
			await this.tools.start();
			this.model = await startMockModel();
			const url = `${this.model.url}/v1`;
			this.credentials = {
				openAiApi: await this.n8n.createCredential('openAiApi', { apiKey: 'mock', url }),
				...(await this.firewall({ policy: POLICY })),
			};
		});
		beforeEach(() => this.tools.reset());
		afterEach(() => expect(this.sentToModel()).not.toContain(PRIVATE));
		afterAll(() => Promise.all([this.tools.close(), this.model.close(), this.reviewer.close()]));
	}

	async firewall(data: object): Promise<INodeCredentials> {
		return { a2aFirewallApi: await this.n8n.createCredential('a2aFirewallApi', data) };
	}

	tool(name: string, args: Record<string, string>): INode {
		return httpTool(this.tools.url, name, args);
	}

	workflow({
		version,
		tools,
		before = [],
		extra,
		gate: gateNode = gate(),
	}: AgentSetup): WorkflowJson {
		tools ??= [
			this.tool('lookup', { email: 'string' }),
			this.tool('refund', { order: 'string', amount: 'number' }),
			this.tool('run_command', { command: 'string' }),
			this.tool('send_mail', { to: 'string', text: 'string' }),
		];
		const row = [webhook(), splitItems(), ...before, agent(version)];
		return workflow(
			[...row, openAiModel(version), gateNode, ...tools, ...(extra?.nodes ?? [])],
			[
				...row.slice(1).map(({ name }, index): Link => [row[index].name, name]),
				['Model', 'Agent', 'ai_languageModel'],
				[gateNode.name, 'Agent', 'ai_tool'],
				...tools.map(({ name }): Link => [name, gateNode.name, 'ai_tool']),
				...(extra?.links ?? []),
			],
		);
	}

	async deploy(setup: AgentSetup): Promise<Deployment> {
		return await this.n8n.deploy(this.workflow(setup), {
			...this.credentials,
			...setup.credentials,
		});
	}

	/** The model makes each turn's calls, and then answers "Done". */
	script(...turns: ScriptedCall[][]): void {
		this.model.script([...turns.map((calls) => ({ calls })), { text: 'Done' }]);
	}

	/** The model calls a tool with the token in its prompt, and then answers. */
	scriptWithToken(makeCalls: (token: string) => ScriptedCall | ScriptedCall[]): void {
		this.model.script(({ raw, toolResults }) =>
			toolResults.length > 0 ? { text: 'Done' } : { calls: [makeCalls(tokenIn(raw))].flat() },
		);
	}

	start(deployment: Deployment, items: object[] = [{}]): Promise<string> {
		const body = { items: items.map((item) => ({ task: 'Help me', internal: PRIVATE, ...item })) };
		return deployment.start(body);
	}

	async finish(deployment: Deployment, id: string) {
		const execution = await deployment.finished(id);
		expect(execution.error?.message).toBeUndefined();
		expect(execution.status).toBe('success');
		return execution;
	}

	async run(deployment: Deployment, items?: object[]) {
		return await this.finish(deployment, await this.start(deployment, items));
	}

	/** The tool results in the model's last request. */
	results(): string[] {
		return this.model.requests.at(-1)!.toolResults;
	}

	sentToModel(): string {
		return this.model.requests.map(({ raw }) => raw).join('\n');
	}

	async nextReview() {
		const oldest = async () => (await this.reviewer.listReviews())[0];
		return await until('a pending review', oldest, 30_000);
	}

	async decide(decision: 'approve' | 'reject', note?: string) {
		const { id } = await this.nextReview();
		return await this.reviewer.decideReview(id, { decision, note, reviewer: 'Test' });
	}
}
