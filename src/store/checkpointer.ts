import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';

// The thread needs nothing of ours, and as text it is the same in the source and in the bundle.
const THREAD = `
const { parentPort, workerData } = require('node:worker_threads');
const database = new (require('node:sqlite').DatabaseSync)(new URL(workerData));
parentPort.on('message', () => {
	database.exec('pragma wal_checkpoint(passive)');
	parentPort.postMessage('done');
});`;

/**
 * Moves SQLite's log into the main file on a thread of its own. That waits for the disk twice, which
 * would hold n8n's event loop. Should the thread fail, SQLite does the same by itself, only later.
 */
export class Checkpointer {
	private worker?: Worker;
	private running?: Promise<void>;
	private hasFailed = false;

	constructor(private readonly file: string) {}

	wake(): void {
		if (this.hasFailed) return;
		this.running ??= this.run()
			.catch(() => void (this.hasFailed = true))
			.finally(() => (this.running = undefined));
	}

	/** Moves all of the log. If nothing is written meanwhile, it then starts over. */
	async catchUp(): Promise<void> {
		await this.running;
		this.wake();
		await this.running;
	}

	async stop(): Promise<void> {
		await this.running;
		await this.worker?.terminate();
	}

	private async run(): Promise<void> {
		const worker = (this.worker ??= new Worker(THREAD, {
			eval: true,
			// Never make a new file where a store was removed.
			workerData: `${pathToFileURL(this.file)}?mode=rw`,
			execArgv: [],
			env: {},
		}));
		worker.ref();
		worker.postMessage('checkpoint');
		await once(worker, 'message');
		worker.unref();
	}
}
