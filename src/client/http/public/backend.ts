import { setTimeout as sleep } from 'node:timers/promises';
import type { ErrorCode } from '../../../common/errors';
import type { Connection, Request } from '../connection';
import { HttpFailure } from '../failures';

const CALLS_AT_ONCE = 4;
const LASTING_FAILURES: ErrorCode[] = ['unavailable', 'unauthorized', 'forbidden', 'rate_limited'];

// By URL, because n8n opens a client for each run of a node and the pace must hold across them.
const nextCallAt = new Map<string, number>();

/** The calls of one run to the public backend, which takes one item at a time. */
export class Backend {
	private lastingFailure?: unknown;

	constructor(
		readonly connection: Connection,
		private readonly minIntervalMs = 0,
	) {}

	async send<Reply>(request: Request<Reply>): Promise<Reply> {
		if (this.lastingFailure) throw this.lastingFailure;
		await this.waitForTurn();
		return this.connection.send(request);
	}

	post<Reply>(path: string, body: object, reply: Request<Reply>['reply']): Promise<Reply> {
		return this.send({ path, body: JSON.stringify(body), reply });
	}

	/** A few at a time. After a failure that would meet them all, the rest are not sent. */
	async map<Item, Result>(
		items: Item[],
		work: (item: Item) => Promise<Result>,
		failed: (error: unknown, item: Item) => Result,
	): Promise<Result[]> {
		const results = new Array<Result>(items.length);
		const waiting = items.entries();
		const worker = async (): Promise<void> => {
			for (const [index, item] of waiting) {
				try {
					results[index] = await work(item);
				} catch (error) {
					if (error instanceof HttpFailure && LASTING_FAILURES.includes(error.code))
						this.lastingFailure ??= error;
					results[index] = failed(error, item);
				}
			}
		};
		await Promise.all(Array.from({ length: this.minIntervalMs ? 1 : CALLS_AT_ONCE }, worker));
		return results;
	}

	private async waitForTurn(): Promise<void> {
		if (!this.minIntervalMs) return;
		const now = performance.now();
		const turn = Math.max(now, nextCallAt.get(this.connection.url) ?? 0);
		nextCallAt.set(this.connection.url, turn + this.minIntervalMs);
		if (turn > now) await sleep(Math.ceil(turn - now));
	}
}
