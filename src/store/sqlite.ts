import { closeSync, mkdirSync, openSync, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
	CompiledQuery,
	Kysely,
	SqliteAdapter,
	SqliteDriver,
	SqliteIntrospector,
	SqliteQueryCompiler,
	type DatabaseConnection,
	type SqliteDatabase,
	type SqliteStatement,
} from 'kysely';
import Database from 'libsql';
import { FirewallError } from '../common/errors';
import type { Backend } from './backend';

const LOCK_WAIT_MS = 5000;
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
				createDriver: () => new LockingDriver({ database: () => openFile(file) }),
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

class LockingDriver extends SqliteDriver {
	override async beginTransaction(connection: DatabaseConnection): Promise<void> {
		await whenUnlocked(() => connection.executeQuery(CompiledQuery.raw('begin immediate')));
	}

	override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
		// After a full disk SQLite has rolled back by itself, and this error would hide that cause.
		await super.rollbackTransaction(connection).catch(() => undefined);
	}
}

/** SQLite's own busy timeout would sleep on the event loop, which n8n shares. */
async function whenUnlocked<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
	const deadline = Date.now() + LOCK_WAIT_MS;
	for (;;) {
		try {
			return await attempt();
		} catch (error) {
			if (!codeOf(error).includes('BUSY') || Date.now() > deadline) throw error;
			await sleep(1 + Math.random() * 4);
		}
	}
}

async function openFile(file: string): Promise<SqliteDatabase> {
	if (!existsSync(file)) {
		mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
		closeSync(openSync(file, 'a', 0o600));
	} else if (!existsSync(`${file}-shm`)) {
		// The driver's own failure to open names no cause.
		closeSync(openSync(file, 'r+'));
	}
	const database = new Database(file);
	// In WAL mode a commit survives a killed process without waiting for the disk.
	await whenUnlocked(() =>
		database.exec(
			'pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = fast',
		),
	);

	const statements = new Map<string, SqliteStatement>();
	const prepare = (text: string): SqliteStatement => {
		const statement = database.prepare<unknown[]>(text);
		// A statement that failed stays open in the driver and would keep its lock.
		const guarded =
			<Result>(run: (parameters: readonly unknown[]) => Result) =>
			(parameters: readonly unknown[]): Result => {
				try {
					return run(parameters);
				} catch (error) {
					statements.delete(text);
					throw error;
				}
			};
		return {
			reader: statement.columns().length > 0,
			all: guarded((parameters) => statement.all(parameters)),
			run: guarded((parameters) => statement.run(parameters)),
			iterate: (parameters) => statement.iterate(parameters),
		};
	};
	return {
		close: () => database.close(),
		prepare(text) {
			if (!statements.has(text)) {
				if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
				statements.set(text, prepare(text));
			}
			return statements.get(text)!;
		},
	};
}
