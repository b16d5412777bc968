import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sql } from 'kysely';
import { FirewallError } from '../common/errors';
import { STORE_FILE } from './home';
import { secretFileIn } from './master-secret';
import type { Workspace } from './workspace';

/** A plain copy of a SQLite file in use would miss what is still in its write-ahead log. */
export async function backUp({ store, home }: Workspace, folder: string): Promise<void> {
	if (store.location !== join(home, STORE_FILE)) {
		throw new FirewallError(
			'bad_request',
			'This store is in PostgreSQL. Back it up with pg_dump, and keep A2A_FIREWALL_SECRET with it.',
		);
	}
	const copy = resolve(folder, STORE_FILE);
	try {
		mkdirSync(folder, { recursive: true, mode: 0o700 });
		writeFileSync(copy, '', { flag: 'wx', mode: 0o600 });
		if (existsSync(secretFileIn(home))) copyFileSync(secretFileIn(home), secretFileIn(folder));
	} catch (error) {
		throw new FirewallError(
			'bad_request',
			`Cannot create ${copy} (${(error as NodeJS.ErrnoException).code}). Name a new folder in a writable place.`,
		);
	}
	await store.read((db) => sql`vacuum into ${copy}`.execute(db));
}
