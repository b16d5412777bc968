import { closeSync, mkdirSync, openSync, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import {
	Kysely,
	SqliteAdapter,
	SqliteIntrospector,
	SqliteQueryCompiler,
	type CompiledQuery,
	type DatabaseConnection,
	type Driver,
	type QueryResult,
} from 'kysely';
import { FirewallError } from '../common/errors';
import type { Backend } from './backend';
import { Checkpointer } from './checkpointer';

const LOCK_WAIT_MS = 5000;
// In pages of the log. Under steady writes it starts over only if the writer waits for a checkpoint.
const BACKGROUND_CHECKPOINT_AT = 500;
const WAIT_FOR_CHECKPOINT_AT = 6000;
const OWN_CHECKPOINT_AT = 12_000;
const LOOK_FOR_FILE_MS = 100;
const MAX_CACHED_STATEMENTS = 500;

const ADVICE: [cause: RegExp, advice: string][] = [
	[/locked/, 'is locked by another process. End that process, or try again'],
	[/is full|ENOSPC|EDQUOT/, 'cannot grow: the disk is full. Free some space'],
	[/malformed|not a database/, 'is damaged. Restore it from a backup'],
	[/I\/O/, 'cannot be read or written. Check that the disk works and has free space'],
	[
		/readonly|unable to open|permission|EPERM|EACCES|EROFS|ENOTDIR|EEXIST|EISDIR|ENOENT/,
		'cannot be written. Make its folder writable, or set A2A_FIREWALL_HOME to one that is',
	],
];

interface Failure {
	code?: string;
	/** SQLite's fixed words for its result code. Unlike the message, they quote no row. */
	errstr?: string;
}

interface Prepared {
	statement: StatementSync;
	reads: boolean;
}

export function sqliteBackend(file: string): Backend {
	return {
		name: 'sqlite',
		location: file,
		db: new Kysely({
			dialect: {
				createDriver: () => new SqliteDriver(file),
				createAdapter: () => new SqliteAdapter(),
				createQueryCompiler: () => new SqliteQueryCompiler(),
				createIntrospector: (db) => new SqliteIntrospector(db),
			},
		}),
		isMissingTable: (error) => /no such table/.test(String(error)),
		explain(error) {
			const { errstr, code = '' } = Object(error) as Failure;
			const cause = errstr ?? code;
			const advice = ADVICE.find(([pattern]) => pattern.test(cause))?.[1];
			if (!advice && !errstr) return undefined;
			return new FirewallError(
				'store',
				`The firewall's store at ${file} ${advice ?? 'failed. Run "a2a-firewall doctor"'} (${cause}).`,
			);
		},
	};
}

/** One connection, which kysely gives to queries and transactions in turns. */
class SqliteDriver implements Driver, DatabaseConnection {
	private database!: DatabaseSync;
	private readonly statements = new Map<string, Prepared>();
	private inode = 0;
	private fileSeenAt = 0;
	private readonly checkpointer: Checkpointer;

	constructor(private readonly file: string) {
		this.checkpointer = new Checkpointer(file);
	}

	async init(): Promise<void> {
		this.database = openFile(this.file);
		this.inode = statSync(this.file).ino;
		// In WAL mode a commit survives a killed process without waiting for the disk.
		await whenUnlocked(() =>
			this.database.exec(
				`pragma journal_mode = wal; pragma synchronous = normal; pragma wal_autocheckpoint = ${OWN_CHECKPOINT_AT};
				pragma secure_delete = fast; pragma cache_size = -4000`,
			),
		);
	}

	async acquireConnection(): Promise<DatabaseConnection> {
		return this;
	}

	async releaseConnection(): Promise<void> {}

	async beginTransaction(): Promise<void> {
		await whenUnlocked(() => this.prepare('begin immediate').statement.run());
	}

	async commitTransaction(): Promise<void> {
		this.prepare('commit').statement.run();
		const { log, checkpointed } = this.prepare('pragma wal_checkpoint(noop)').statement.get()!;
		if (Number(log) - Number(checkpointed) <= BACKGROUND_CHECKPOINT_AT) return;
		if (Number(log) > WAIT_FOR_CHECKPOINT_AT) await this.checkpointer.catchUp();
		else this.checkpointer.wake();
	}

	async rollbackTransaction(): Promise<void> {
		// After a full disk SQLite has rolled back by itself.
		if (this.database.isTransaction) this.database.exec('rollback');
	}

	executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
		return whenUnlocked(() => {
			this.checkStillThere();
			const { statement, reads } = this.prepare(sql);
			const values = parameters as SQLInputValue[];
			if (reads) return { rows: statement.all(...values) as Row[] };
			return { rows: [], numAffectedRows: BigInt(statement.run(...values).changes) };
		});
	}

	streamQuery(): never {
		throw new Error('Read in pages: a stream would keep the one connection to itself.');
	}

	async destroy(): Promise<void> {
		await this.checkpointer.stop();
		this.database.close();
	}

	/** In a file that was moved or replaced, records would be lost and the kill switch unseen. */
	private checkStillThere(): void {
		if (performance.now() - this.fileSeenAt < LOOK_FOR_FILE_MS) return;
		if (statSync(this.file, { throwIfNoEntry: false })?.ino !== this.inode) {
			throw new FirewallError(
				'store',
				`The firewall's store at ${this.file} was moved or replaced while in use. Restart this process.`,
			);
		}
		this.fileSeenAt = performance.now();
	}

	private prepare(sql: string): Prepared {
		if (!this.statements.has(sql)) {
			if (this.statements.size >= MAX_CACHED_STATEMENTS) this.statements.clear();
			const statement = this.database.prepare(sql);
			this.statements.set(sql, { statement, reads: statement.columns().length > 0 });
		}
		return this.statements.get(sql)!;
	}
}

/** SQLite's own busy timeout would sleep on the event loop, which n8n shares. */
async function whenUnlocked<Result>(attempt: () => Result): Promise<Result> {
	for (let deadline: number | undefined; ;) {
		try {
			return attempt();
		} catch (error) {
			deadline ??= performance.now() + LOCK_WAIT_MS;
			const isBusy = (error as Failure).errstr === 'database is locked';
			if (!isBusy || performance.now() > deadline) throw error;
			await sleep(1 + Math.random() * 4);
		}
	}
}

function openFile(file: string): DatabaseSync {
	if (!existsSync(file)) {
		mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
		closeSync(openSync(file, 'a', 0o600));
	}
	return new DatabaseSync(file);
}
