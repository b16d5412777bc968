import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { INodeCredentials, INodeCredentialsDetails } from 'n8n-workflow';
import { N8nApi } from '../../../scripts/n8n/api';
import type { WorkflowJson } from '../../../scripts/n8n/examples';
import { startProcess, type Environment } from '../../../scripts/n8n/server';
import { fillUserFolder, linkPackage } from '../../../scripts/n8n/user-folder';
import { run } from '../../../scripts/run';
import { freePort, Service, until } from '../../../scripts/service';
import { Deployment } from './deployment';
import { installation, installedCommand } from './installation';
import { FIREWALL_CREDENTIAL } from './workflow';

export interface N8nOptions {
	env?: Environment;
	/** Serve the editor too, which takes longer to start. */
	editor?: boolean;
	/** Run in queue mode, with a Redis of its own and this many workers. */
	workers?: number;
	/** Puts the package in place, instead of the Community Nodes installation. */
	install?: (userFolder: string) => void;
}

/** A real n8n in a temporary folder, with the packed tarball installed. */
export class N8n {
	api!: N8nApi;
	userFolder = '';
	private port = 0;
	private redis?: { port: number; service: Service };
	private readonly processes: Service[] = [];
	private readonly credentialIds = new Set<string | null>();
	private builtInCredential?: INodeCredentialsDetails;

	constructor(private readonly options: N8nOptions = {}) {}

	get url(): string {
		return `http://127.0.0.1:${this.port}`;
	}

	/** The built-in firewall's default folder. */
	get firewallHome(): string {
		return join(this.userFolder, '.n8n', 'a2a-firewall');
	}

	/** All that n8n and its workers have printed, over all starts. */
	get log(): string {
		return this.processes.map(({ log }) => log).join('');
	}

	/** What each worker of the latest start has printed. */
	get workerLogs(): string[] {
		return this.processes
			.slice(this.processes.length - (this.options.workers ?? 0))
			.map(({ log }) => log);
	}

	/** After a stop, it starts on the same port and data. `env` holds for this start only. */
	async start(env: Environment = {}): Promise<this> {
		const isFirstStart = !this.userFolder;
		if (isFirstStart) await this.setUp();
		const { editor, workers = 0 } = this.options;
		const queue = this.redis && {
			EXECUTIONS_MODE: 'queue',
			QUEUE_BULL_REDIS_HOST: '127.0.0.1',
			QUEUE_BULL_REDIS_PORT: String(this.redis.port),
		};
		const settings = {
			userFolder: this.userFolder,
			port: this.port,
			env: { N8N_DISABLE_UI: String(!editor), ...queue, ...this.options.env, ...env },
		};
		for (const command of ['start', ...Array(workers).fill('worker')]) {
			this.processes.push(await startProcess(command, settings));
		}
		// Only the SQLite database comes with an owner.
		if (isFirstStart) await (env.DB_TYPE ? this.api.createOwner() : this.api.signIn());
		return this;
	}

	async stop(signal?: NodeJS.Signals): Promise<void> {
		await Promise.all(this.processes.map((service) => service.stop(signal)));
	}

	async kill(): Promise<void> {
		await this.stop('SIGKILL');
	}

	async restart(env?: Environment): Promise<void> {
		await this.stop();
		await this.start(env);
	}

	async dispose(): Promise<void> {
		await this.kill();
		await this.redis?.service.stop();
		if (this.userFolder) rmSync(this.userFolder, { recursive: true, force: true });
	}

	async createCredential(type: string, data: object): Promise<INodeCredentialsDetails> {
		const { id, name } = await this.api.rest('POST', '/credentials', { name: type, type, data });
		this.credentialIds.add(id);
		return { id, name };
	}

	/** What the editor shows when one of our credentials is saved with these fields. */
	async testCredential(data: object): Promise<{ status: string; message: string }> {
		const saved = await this.createCredential(FIREWALL_CREDENTIAL, data);
		const credentials = { ...saved, type: FIREWALL_CREDENTIAL, data };
		return await this.api.rest('POST', '/credentials/test', { credentials });
	}

	/**
	 * Saves a copy of the workflow. A node that names a credential which this n8n does not have gets
	 * the one given for its type; ours default to an empty one, which means the built-in firewall.
	 */
	async save(workflow: WorkflowJson, credentials: INodeCredentials = {}) {
		const { name = 'Test', nodes, connections, settings } = structuredClone(workflow);
		for (const node of nodes) {
			for (const [type, named] of Object.entries(node.credentials ?? {})) {
				if (this.credentialIds.has(named.id)) continue;
				node.credentials![type] =
					credentials[type] ?? (await this.defaultCredential(type)) ?? named;
			}
			if (node.type.endsWith('.webhook')) node.parameters.path = node.webhookId = randomUUID();
		}
		return await this.api.rest<WorkflowJson & { id: string; versionId: string }>(
			'POST',
			'/workflows',
			{
				name,
				nodes,
				connections,
				settings: { executionOrder: 'v1', ...settings },
			},
		);
	}

	/** Saves and publishes the workflow, with a webhook path of its own. */
	async deploy(workflow: WorkflowJson, credentials?: INodeCredentials): Promise<Deployment> {
		const { id, versionId, nodes } = await this.save(workflow, credentials);
		await this.api.rest('POST', `/workflows/${id}/activate`, { versionId });
		const path = nodes.find(({ type }) => type.endsWith('.webhook'))?.parameters.path;
		const webhookUrl = `${this.url}/webhook/${path}`;
		// n8n registers webhooks in the background, and names their methods once it has.
		const isRegistered = async () => {
			const preflight = await fetch(webhookUrl, {
				method: 'OPTIONS',
				headers: { origin: this.url },
			});
			return /POST|GET/.test(preflight.headers.get('access-control-allow-methods') ?? '');
		};
		if (path) await until('the webhook to be registered', isRegistered);
		return new Deployment(this.api, id, webhookUrl);
	}

	/** Runs the installed `a2a-firewall` command on this n8n's built-in store. */
	cli(args: string[], input?: string): string {
		const env = { N8N_USER_FOLDER: this.userFolder, ...this.options.env };
		return run(process.execPath, [installedCommand(), ...args], { env, input });
	}

	private async defaultCredential(type: string): Promise<INodeCredentialsDetails | undefined> {
		if (type !== FIREWALL_CREDENTIAL) return undefined;
		return (this.builtInCredential ??= await this.createCredential(type, {}));
	}

	private async setUp(): Promise<void> {
		this.userFolder = mkdtempSync(join(tmpdir(), 'a2a-n8n-'));
		fillUserFolder(this.userFolder);
		if (this.options.install) this.options.install(this.userFolder);
		else linkPackage(this.userFolder, installation().packageFolder);

		this.port = await freePort();
		this.api = new N8nApi(this.url);
		if (this.options.workers) this.redis = await startRedis(this.userFolder);
	}
}

async function startRedis(folder: string): Promise<{ port: number; service: Service }> {
	const port = await freePort();
	const command = ['redis-server', '--bind', '127.0.0.1', '--port', String(port), '--save', ''];
	const service = new Service('Redis', command, { cwd: folder });
	return { port, service: await service.printed(/Ready to accept connections/) };
}

/** One n8n for the tests of the enclosing file or `describe`. */
export function useN8n(options?: N8nOptions): N8n {
	const n8n = new N8n(options);
	beforeAll(() => n8n.start());
	afterAll(() => n8n.dispose());
	return n8n;
}
