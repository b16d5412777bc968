import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'flatted';
import { ExecutionLifecycleHooks, WorkflowExecute } from 'n8n-core';
import {
	createRunExecutionData,
	Expression,
	Workflow,
	type IDataObject,
	type INodeExecutionData,
	type INodeType,
	type INodeTypes,
	type IRun,
	type IRunExecutionData,
	type IWorkflowBase,
	type IWorkflowExecuteAdditionalData,
	type WorkflowExecuteMode,
} from 'n8n-workflow';
import manifest from '../../package.json';
import type { WorkflowJson } from '../n8n/examples';
import { PROJECT_ROOT } from '../run';
import { until } from '../service';
import { EngineRun } from './run';
import { STAND_INS } from './stand-ins';

// As n8n starts it when nothing is configured.
const DEFAULT_EXPRESSION_ENGINE = {
	engine: 'vm',
	poolSize: 1,
	maxCodeCacheSize: 1024,
	bridgeTimeout: 5000,
	bridgeMemoryLimit: 128,
	lazyAcquire: true,
	compileCache: true,
} as const;

export interface RunOptions {
	/** The saved fields of the credential. Default: none, which means the built-in firewall. */
	credential?: IDataObject;
	mode?: WorkflowExecuteMode;
	/** Further node types, by their full names. */
	nodeTypes?: Record<string, INodeType>;
}

/** Runs workflows on `n8n-core`, with a temporary user folder and a resume URL that listens. */
export class Engine {
	private readonly folder = mkdtempSync(join(tmpdir(), 'a2a-engine-'));
	private readonly callbacks = new Map<string, IDataObject>();
	private lastExecutionId = 0;

	private readonly server = createServer(async (request, response) => {
		const { pathname } = new URL(request.url!, 'http://localhost');
		if (!pathname.startsWith('/webhook-waiting/')) return void response.end();
		const body = JSON.parse(await text(request));
		this.callbacks.set(pathname.split('/')[2], { path: pathname, body });
		response.setHeader('content-type', 'application/json');
		response.end('{"message":"Workflow was started"}');
	});

	constructor(private readonly nodesFrom: 'source' | 'dist') {}

	async start(): Promise<this> {
		process.env.N8N_USER_FOLDER = this.folder;
		process.env.N8N_ENCRYPTION_KEY ??= basename(this.folder);
		delete process.env.A2A_FIREWALL_DATABASE_URL;
		this.useNewHome();
		await Expression.initExpressionEngine(DEFAULT_EXPRESSION_ENGINE);
		await once(this.server.listen(0, '127.0.0.1'), 'listening');
		return this;
	}

	async stop(): Promise<void> {
		await Expression.disposeExpressionEngine();
		this.server.close().closeAllConnections();
		rmSync(this.folder, { recursive: true, force: true });
	}

	/** Gives the built-in firewall an empty store, and returns its folder. */
	useNewHome(): string {
		return (process.env.A2A_FIREWALL_HOME = mkdtempSync(join(this.folder, 'home-')));
	}

	/** Starts at the workflow's first node, which gets these items. */
	async run(
		json: WorkflowJson,
		items: INodeExecutionData[],
		options: RunOptions = {},
	): Promise<EngineRun> {
		const workflow = this.load(json, options);
		const node = workflow.getNode(json.nodes[0].name)!;
		const nodeExecutionStack = [{ node, data: { main: [items] }, source: null }];
		const data = createRunExecutionData({ executionData: { nodeExecutionStack } });
		const id = String(++this.lastExecutionId);
		const result = await this.executor(id, options, data).processRunExecutionData(workflow);
		return new EngineRun(id, json, options, result);
	}

	/** Runs one node on the data of an earlier run, as the editor's "Execute step" does. */
	async runStep(earlier: EngineRun, json: WorkflowJson, nodeName: string): Promise<EngineRun> {
		const id = String(++this.lastExecutionId);
		const result = await this.executor(id, earlier.options).runPartialWorkflow2(
			this.load(json, earlier.options),
			savedAndLoaded(earlier.result).resultData.runData,
			{},
			[],
			{ nodeName, mode: 'inclusive' },
		);
		return new EngineRun(id, json, earlier.options, result);
	}

	/** Waits for the firewall to call the run's resume URL, and goes on with that request. */
	async resumeOnCallback(run: EngineRun): Promise<EngineRun> {
		const request = await until('the review callback', () => this.callbacks.get(run.id), 15_000);
		this.callbacks.delete(run.id);
		return await this.resume(run, request);
	}

	/** Goes on from a Wait with this request or, with none, as if its time had run out. */
	async resume({ id, workflow, options, result }: EngineRun, request?: IDataObject) {
		const data = savedAndLoaded(result);
		if (request) data.executionData!.nodeExecutionStack[0].data.main = [[{ json: request }]];
		const executor = this.executor(id, options, data);
		const resumed = await executor.processRunExecutionData(this.load(workflow, options));
		return new EngineRun(id, workflow, options, resumed);
	}

	private load(json: WorkflowJson, options: RunOptions): Workflow {
		const find = (type: string) =>
			options.nodeTypes?.[type] ?? STAND_INS[type] ?? this.ownNodeType(type);
		const nodeTypes = { getByName: find, getByNameAndVersion: find } as unknown as INodeTypes;
		const { name, nodes, connections, settings } = JSON.parse(JSON.stringify(json));
		return new Workflow({
			id: 'workflow',
			name,
			nodes,
			connections,
			nodeTypes,
			active: false,
			settings: { executionOrder: 'v1', ...settings },
		});
	}

	private ownNodeType(type: string): INodeType {
		const className = type.split('.')[1].replace(/^a/, 'A');
		const built = manifest.n8n.nodes.find((file) => basename(file) === `${className}.node.js`);
		if (!built) throw new Error(`There is no node type ${type}.`);
		const file = this.nodesFrom === 'dist' ? built : built.replace(/^dist\/|\.js$/g, '');
		// eslint-disable-next-line @typescript-eslint/no-require-imports -- as n8n loads nodes
		return new (require(join(PROJECT_ROOT, file))[className])();
	}

	private executor(executionId: string, options: RunOptions, data?: IRunExecutionData) {
		const { mode = 'webhook', credential = {} } = options;
		const origin = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
		const additionalData = {
			executionId,
			currentNodeExecutionIndex: 0,
			hooks: new ExecutionLifecycleHooks(mode, executionId, {} as IWorkflowBase),
			webhookWaitingBaseUrl: `${origin}/webhook-waiting`,
			formWaitingBaseUrl: `${origin}/form-waiting`,
			credentialsHelper: {
				getDecrypted: async () => credential,
				isCredentialUsableByNode: () => true,
			},
		};
		return new WorkflowExecute(
			additionalData as unknown as IWorkflowExecuteAdditionalData,
			mode,
			data,
		);
	}
}

/** n8n keeps a waiting execution in its database, so only what survives that may be relied on. */
function savedAndLoaded(result: IRun): IRunExecutionData {
	return parse(stringify(result.data));
}
