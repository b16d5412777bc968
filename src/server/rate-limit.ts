import { LRUCache } from 'lru-cache';
import { MINUTE_MS } from '../common/time';
import { RateLimited } from './errors';

const MAX_CALLERS = 10_000;

/** Each caller may use a minute's requests at once, and gets them back evenly. */
export class RateLimit {
	/** When each caller will have all its requests back. */
	private readonly restedAt = new LRUCache<string, number>({ max: MAX_CALLERS });

	constructor(private readonly perMinute: number) {}

	/** Throws if the caller is over the limit. */
	count(caller: string): void {
		const now = performance.now();
		const owedMs = Math.max((this.restedAt.get(caller) ?? 0) - now, 0) + MINUTE_MS / this.perMinute;
		if (owedMs > MINUTE_MS)
			throw new RateLimited(
				Math.ceil((owedMs - MINUTE_MS) / 1000),
				`More than ${this.perMinute} requests a minute were made. Send fewer, or raise --rate-limit on the server.`,
			);
		this.restedAt.set(caller, now + owedMs);
	}
}
