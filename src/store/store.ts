import { sql } from 'kysely';
import { FirewallError } from '../common/errors';
import type { Backend, Queries } from './backend';

export type { Queries } from './backend';

/** The number of migrations. It stands here so that opening a current store need not load them. */
export const FORMAT_VERSION = 1;

export type StoreAddress = { file: string } | { databaseUrl: string };

export class Store {
	private constructor(private readonly backend: Backend) {}

	static async open(address: StoreAddress): Promise<Store> {
		const store = new Store(
			'file' in address
				? (await import('./sqlite')).sqliteBackend(address.file)
				: (await import('./postgres')).postgresBackend(address.databaseUrl),
		);
		try {
			await store.migrate();
		} catch (error) {
			await store.close();
			throw error;
		}
		return store;
	}

	get location(): string {
		return this.backend.location;
	}

	async read<Result>(query: (db: Queries) => Promise<Result>): Promise<Result> {
		try {
			return await query(this.backend.db);
		} catch (error) {
			throw error instanceof FirewallError ? error : (this.backend.explain(error) ?? error);
		}
	}

	/** One transaction, under a lock that all processes share. Inside it, query through `db` only. */
	write<Result>(change: (db: Queries) => Promise<Result>): Promise<Result> {
		return this.read((db) => db.transaction().execute(change));
	}

	/** Throws if any page of a SQLite file is damaged. PostgreSQL looks after its own. */
	async checkPages(): Promise<void> {
		if (this.backend.name !== 'sqlite') return;
		const { rows } = await this.read((db) =>
			sql<{ quick_check: string }>`pragma quick_check(1)`.execute(db),
		);
		if (rows[0].quick_check === 'ok') return;
		throw new FirewallError(
			'store',
			`The firewall's store at ${this.location} is damaged. Restore it from a backup.`,
		);
	}

	close(): Promise<void> {
		return this.backend.db.destroy();
	}

	private async migrate(): Promise<void> {
		const found = await this.read((db) =>
			formatOf(db).catch((error: unknown) => {
				if (this.backend.isMissingTable(error)) return 0;
				throw error;
			}),
		);
		if (found === FORMAT_VERSION) return;
		if (found > FORMAT_VERSION) {
			throw new FirewallError(
				'store',
				`The firewall's store at ${this.location} was written by a newer release. Upgrade this one.`,
			);
		}
		const { MIGRATIONS } = await import('./migrations');
		await this.write(async (db) => {
			await db.schema.createTable('format').ifNotExists().addColumn('version', 'integer').execute();
			// Another process may have migrated while this one waited for the lock.
			for (let version = await formatOf(db); version < FORMAT_VERSION; version++) {
				await MIGRATIONS[version](db, this.backend.name);
				await db
					.insertInto('format')
					.values({ version: version + 1 })
					.execute();
			}
		});
	}
}

async function formatOf(db: Queries): Promise<number> {
	const rows = await db.selectFrom('format').select('version').execute();
	return Math.max(0, ...rows.map(({ version }) => version));
}
