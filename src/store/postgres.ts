import {
	CompiledQuery,
	Kysely,
	PostgresAdapter,
	PostgresDriver,
	PostgresIntrospector,
	PostgresQueryCompiler,
	type DatabaseConnection,
	type PostgresPool,
	type PostgresPoolClient,
} from 'kysely';
import pg from 'pg';
import { FirewallError } from '../common/errors';
import type { Backend } from './backend';

const WRITE_LOCK = 0xa2af;
const TIMEOUT_MS = 10_000;

export function postgresBackend(url: string): Backend {
	if (!URL.canParse(url) || !/^postgres(ql)?:/i.test(url)) {
		throw new FirewallError(
			'configuration',
			'A2A_FIREWALL_DATABASE_URL is not a PostgreSQL URL. Write it as postgres://user:password@host/database.',
		);
	}
	const { host, pathname } = new URL(url);
	const location = `postgres://${host}${pathname}`;
	const types = new pg.TypeOverrides();
	types.setTypeParser(pg.types.builtins.INT8, Number);
	types.setTypeParser(pg.types.builtins.NUMERIC, Number);
	const pool = new pg.Pool({
		connectionString: url,
		types,
		allowExitOnIdle: true,
		connectionTimeoutMillis: TIMEOUT_MS,
		statement_timeout: TIMEOUT_MS,
		query_timeout: TIMEOUT_MS * 1.5,
		// A replica that hangs must not keep the write lock from the others.
		idle_in_transaction_session_timeout: TIMEOUT_MS,
	});
	// A lost connection fails its query, which is reported; as an event it would end the process.
	pool.on('error', () => undefined);
	pool.on('connect', (client) => client.on('error', () => undefined));

	return {
		name: 'postgres',
		location,
		db: new Kysely({
			dialect: {
				createDriver: () => new LockingDriver({ pool: discardingLost(pool) }),
				createAdapter: () => new PostgresAdapter(),
				createQueryCompiler: () => new PostgresQueryCompiler(),
				createIntrospector: (db) => new PostgresIntrospector(db),
			},
		}),
		isMissingTable: (error) => error instanceof pg.DatabaseError && error.code === '42P01',
		explain(error) {
			const { code, message = '' } = Object(error) as { code?: string; message?: string };
			if (!code && !/connect|timeout/i.test(message)) return undefined;
			// Messages of other classes can quote a row.
			const cause = !code || /^(08|28|3D|53|57)/.test(code) ? message : code;
			return new FirewallError(
				'store',
				`The firewall's store at ${location} failed (${cause}). Check that PostgreSQL is running and that A2A_FIREWALL_DATABASE_URL is right.`,
			);
		},
	};
}

/**
 * When a query times out, its transaction may still be open on the server. Put back in the pool,
 * that connection would commit the half-done work together with the next.
 */
function discardingLost(pool: pg.Pool): PostgresPool {
	return {
		options: pool.options,
		end: () => pool.end(),
		async connect() {
			const client = await pool.connect();
			let lost: Error | undefined;
			const query = async (text: string, values: unknown[]): Promise<pg.QueryResult> => {
				if (lost) throw lost;
				try {
					return await client.query(text, values);
				} catch (error) {
					if (!(error instanceof pg.DatabaseError)) lost = error as Error;
					throw error;
				}
			};
			return { query, release: () => client.release(lost) } as unknown as PostgresPoolClient;
		},
	};
}

class LockingDriver extends PostgresDriver {
	override async beginTransaction(connection: DatabaseConnection): Promise<void> {
		try {
			await connection.executeQuery(
				CompiledQuery.raw(`begin; select pg_advisory_xact_lock(${WRITE_LOCK})`),
			);
		} catch (error) {
			await connection.executeQuery(CompiledQuery.raw('rollback')).catch(() => undefined);
			throw error;
		}
	}
}
