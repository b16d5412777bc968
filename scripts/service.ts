import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Rejects if a `wanted` port is taken. */
export async function freePort(wanted = 0): Promise<number> {
	const server = createServer().listen(wanted, '127.0.0.1');
	await once(server, 'listening');
	const { port } = server.address() as AddressInfo;
	await once(server.close(), 'close');
	return port;
}

/** Asks until the answer is truthy, and returns it. */
export async function until<Value>(
	what: string,
	ask: () => Promise<Value> | Value,
	timeoutMs = 60_000,
): Promise<NonNullable<Exclude<Value, false>>> {
	const deadline = Date.now() + timeoutMs;
	for (let pause = 20; Date.now() < deadline; pause = Math.min(pause * 1.5, 500)) {
		const answer = await ask();
		if (answer) return answer as NonNullable<Exclude<Value, false>>;
		await sleep(pause);
	}
	throw new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s.`);
}

const START_TIMEOUT_MS = 360_000;

/** A server process whose output is kept. */
export class Service {
	log = '';
	private readonly child: ChildProcess;
	private readonly ended: Promise<void>;
	private running = true;

	constructor(
		private readonly name: string,
		[program, ...args]: string[],
		options: SpawnOptions = {},
	) {
		this.child = spawn(program, args, { ...options, stdio: 'pipe' });
		for (const stream of [this.child.stdout, this.child.stderr]) {
			stream?.on('data', (chunk) => (this.log += chunk));
		}
		this.ended = once(this.child, 'exit')
			.catch((error) => (this.log += String(error)))
			.then(() => void (this.running = false));
	}

	get pid(): number {
		return this.child.pid!;
	}

	/** Waits until the log matches. If it never does, the process is ended and its log quoted. */
	async printed(pattern: RegExp): Promise<this> {
		const settled = () => pattern.test(this.log) || !this.running;
		await until(this.name, settled, START_TIMEOUT_MS).catch(() => this.stop('SIGKILL'));
		if (!this.running) throw new Error(`${this.name} did not start:\n${this.log.slice(-4000)}`);
		return this;
	}

	async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
		this.child.kill(signal);
		await this.ended;
	}
}
