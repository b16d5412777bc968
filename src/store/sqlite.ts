import { closeSync, mkdirSync, openSync, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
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
import type Database from 'libsql';
import { FirewallError } from '../common/errors';
import type { Backend } from './backend';
import { loadLibsql } from './libsql';

const LOCK_WAIT_MS = 5000;
const MAX_LOG_BYTES_AT_CLOSE = 512 * 1024;
const MAX_CACHED_STATEMENTS = 500;

const ADVICE: [code: RegExp, advice: string][] = [
	[/BUSY|LOCKED/, 'is locked by another process. End that process, or try again'],
	[/FULL|ENOSPC|EDQUOT/, 'cannot grow: the disk is full. Free some space'],
	[/CORRUPT|NOTADB/, 'is damaged. Restore it from a backup'],
	[/IOERR/, 'cannot be read or written. Check that the disk works and has free space'],
	[
		/READONLY|CANTOPEN|PERM|EACCES|EROFS|ENOTDIR|EEXIST|EISDIR|ENOENT/,
		'cannot be written. Make its folder writable, or set A2A_FIREWALL_HOME to one that is',
	],
];

const codeOf = (error: unknown): string => String((Object(error) as { code?: unknown }).code ?? '');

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
			const code = codeOf(error);
			const advice = ADVICE.find(([pattern]) => pattern.test(code))?.[1];
			if (!advice && !code.startsWith('SQLITE')) return undefined;
			return new FirewallError(
				'store',
				`The firewall's store at ${file} ${advice ?? 'failed. Run "a2a-firewall doctor"'} (${code}).`,
			);
		},
	};
}

/** One connection, which queries and transactions take in turns. */
class SqliteDriver implements Driver, DatabaseConnection {
	private database!: Database.Database;
	private readonly statements = new Map<
		string,
		{ statement: Database.Statement; reads: boolean }
	>();
	private readonly waiting: (() => void)[] = [];
	private taken = false;

	constructor(private readonly file: string) {}

	async init(): Promise<void> {
		this.database = openFile(this.file);
		// In WAL mode a commit survives a killed process without waiting for the disk.
		await whenUnlocked(() =>
			this.database.exec(
				'pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = fast; pragma cache_size = -16000',
			),
		);
	}

	async acquireConnection(): Promise<DatabaseConnection> {
		if (this.taken) await new Promise<void>((resolve) => this.waiting.push(resolve));
		this.taken = true;
		return this;
	}

	async releaseConnection(): Promise<void> {
		const next = this.waiting.shift();
		this.taken = next !== undefined;
		next?.();
	}

	// Not a prepared statement: the library leaves one that met a lock open, and no commit can follow it.
	async beginTransaction(): Promise<void> {
		await whenUnlocked(() => this.database.exec('begin immediate'));
	}

	async commitTransaction(): Promise<void> {
		this.database.exec('commit');
	}

	async rollbackTransaction(): Promise<void> {
		// After a full disk SQLite has rolled back by itself.
		if (this.database.inTransaction) this.database.exec('rollback');
	}

	executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
		return whenUnlocked(() => {
			const { statement, reads } = this.prepare(sql);
			if (reads) return { rows: statement.all(parameters) as Row[] };
			return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
		});
	}

	streamQuery(): never {
		throw new Error('Read in pages: a stream would keep the one connection to itself.');
	}

	async destroy(): Promise<void> {
		// The library closes a file only when its statements are collected, so SQLite's own last
		// checkpoint never comes, and each short process would read a longer log than the one before.
		if (
			(statSync(`${this.file}-wal`, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES_AT_CLOSE
		) {
			this.database.exec('pragma wal_checkpoint(truncate)');
		}
		this.statements.clear();
		this.database.close();
	}

	private prepare(sql: string): { statement: Database.Statement; reads: boolean } {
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
			if (!codeOf(error).includes('BUSY') || performance.now() > deadline) throw error;
			await sleep(1 + Math.random() * 4);
		}
	}
}

function openFile(file: string): Database.Database {
	if (!existsSync(file)) {
		mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
		closeSync(openSync(file, 'a', 0o600));
	} else if (!existsSync(`${file}-shm`)) {
		// The library's own failure to open names no cause. Closing a file that is in use would drop its locks.
		closeSync(openSync(file, 'r+'));
	}
	return new (loadLibsql())(file);
}
