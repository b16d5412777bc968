import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../../scripts/run';
import { freePort, Service } from '../../../scripts/service';
import { installedCommand } from './installation';

/** The installed `a2a-firewall serve`, with a store of its own. */
export class FirewallServer {
	home = '';
	private port = 0;
	private service?: Service;

	/** `env` can name a PostgreSQL store in place of its own. */
	constructor(private readonly env: Record<string, string> = {}) {}

	get url(): string {
		return `http://127.0.0.1:${this.port}`;
	}

	/** After a stop, it starts on the same port and store. */
	async start(): Promise<void> {
		this.home ||= mkdtempSync(join(tmpdir(), 'a2a-server-'));
		this.port ||= await freePort();
		const args = ['--home', this.home, 'serve', '--port', String(this.port)];
		this.service = new Service('The server', [process.execPath, installedCommand(), ...args], {
			env: this.env,
		});
		await this.service.printed(/Listening on/);
	}

	async stop(signal?: NodeJS.Signals): Promise<void> {
		await this.service?.stop(signal);
	}

	async dispose(): Promise<void> {
		await this.stop('SIGKILL');
		if (this.home) rmSync(this.home, { recursive: true });
	}

	cli(args: string[]): string {
		return run(process.execPath, [installedCommand(), '--home', this.home, ...args], {
			env: this.env,
		});
	}

	applyPolicy(policy: string): void {
		const file = join(this.home, 'applied.yaml');
		writeFileSync(file, policy);
		this.cli(['policy', 'apply', file]);
	}

	/** The data of an `a2aFirewallApi` credential with a new key. */
	credential(
		role: 'workspace' | 'agent',
		name = `test-${role}`,
	): { baseUrl: string; apiKey: string } {
		const { key } = JSON.parse(
			this.cli(['keys', 'create', '--role', role, '--name', name, '--json']),
		);
		return { baseUrl: this.url, apiKey: key };
	}
}

/** One server for the tests of the enclosing file or `describe`. */
export function useFirewallServer(): FirewallServer {
	const server = new FirewallServer();
	beforeAll(() => server.start());
	afterAll(() => server.dispose());
	return server;
}
