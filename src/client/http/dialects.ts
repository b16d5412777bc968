import type { OpenOptions } from '../open';
import { batchDialect } from './batch-dialect';
import { Connection } from './connection';
import type { Dialect } from './remote';
import { healthSchema, PATHS } from './wire';

const REMEMBER_MS = 60_000;

// n8n opens a client for each run of a node, so this outlives them.
const servers = new Map<string, { takesBatches: boolean; until: number }>();

/** Our server says in its health reply that it takes batches; any other is the public backend. */
export function dialectFinder(options: OpenOptions): () => Promise<Dialect> {
	const connection = new Connection(options);
	return async () => {
		let server = servers.get(connection.url);
		if (!server || server.until < Date.now()) {
			const { batch } = await connection.send({ path: PATHS.health, reply: healthSchema });
			server = { takesBatches: batch === true, until: Date.now() + REMEMBER_MS };
			servers.set(connection.url, server);
		}
		if (server.takesBatches) return batchDialect(connection);
		return (await import('./public')).publicDialect(connection, options.minIntervalMs);
	};
}
