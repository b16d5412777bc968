import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sql } from 'kysely';
import { FirewallError } from '../common/errors';
import { PROXY_FILE, SECRET_FILE, SERVER_FILE, STORE_FILE } from './home';
import type { Workspace } from './workspace';

const SETTINGS_FILES = [SECRET_FILE, PROXY_FILE, SERVER_FILE];

/**
 * Gives the names of the files that were copied beside the store. A plain copy of a SQLite file in
 * use would miss what is still in its write-ahead log.
 */
export async function backUp({ store, home }: Workspace, folder: string): Promise<string[]> {
	if (store.location !== join(home, STORE_FILE)) {
		throw new FirewallError(
			'bad_request',
			'This store is in PostgreSQL. Back it up with pg_dump, and keep A2A_FIREWALL_SECRET with it.',
		);
	}
	const copy = resolve(folder, STORE_FILE);
	const settings = SETTINGS_FILES.filter((name) => existsSync(join(home, name)));
	try {
		mkdirSync(folder, { recursive: true, mode: 0o700 });
		writeFileSync(copy, '', { flag: 'wx', mode: 0o600 });
		for (const name of settings) copyFileSync(join(home, name), join(folder, name));
	} catch (error) {
		throw new FirewallError(
			'bad_request',
			`Cannot create ${copy} (${(error as NodeJS.ErrnoException).code}). Name a new folder in a writable place.`,
		);
	}
	await store.read((db) => sql`vacuum into ${copy}`.execute(db));
	// Copied over an old home folder, this replaces a log that would damage the restored store.
	writeFileSync(`${copy}-wal`, '', { mode: 0o600 });
	return settings;
}
