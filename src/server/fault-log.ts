import { LRUCache } from 'lru-cache';
import { pino } from 'pino';
import type { FirewallError } from '../common/errors';

const REPEAT_AFTER_MS = 10_000;

/** Logs JSON lines to standard error. An outage fails every request, so repeats are left out. */
export function createFaultLog(): (error: FirewallError) => void {
	const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
	const recent = new LRUCache<string, true>({ max: 100, ttl: REPEAT_AFTER_MS });
	return ({ code, message }) => {
		if (recent.has(message)) return;
		recent.set(message, true);
		log.error({ code }, message);
	};
}
