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
	private isBusy = false;

	constructor(private readonly file: string) {}

	wake(): void {
		if (this.isBusy) return;
		this.isBusy = true;
		(this.worker ??= this.start()).postMessage('checkpoint');
	}

	async stop(): Promise<void> {
		await this.worker?.terminate();
	}

	private start(): Worker {
		const worker = new Worker(THREAD, {
			eval: true,
			// Never make a new file where a store was removed.
			workerData: `${pathToFileURL(this.file)}?mode=rw`,
			execArgv: [],
			env: {},
		})
			.on('message', () => (this.isBusy = false))
			.on('error', () => undefined);
		worker.unref();
		return worker;
	}
}
