import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { FirewallError } from '../common/errors';
import { Store } from '../store/store';
import { STORE_FILE } from './home';
import { Keyring } from './keyring';
import { checkedSecret, secretFileIn, secretFromFile } from './master-secret';
import { GENESIS, signCheckpoint } from './trail/chain';

export interface WorkspaceOptions {
	home: string;
	/** Default: `A2A_FIREWALL_DATABASE_URL`. Without one, SQLite in the home folder. */
	databaseUrl?: string;
	/** Default: `A2A_FIREWALL_SECRET`. Without one, a file in the home folder. */
	secret?: string;
}

/** A store together with the keys that open it. */
export interface Workspace {
	id: string;
	home: string;
	store: Store;
	keyring: Keyring;
}

/** What judging reads. With no store, there are no tokens and no memories. */
export type Reading = Pick<Workspace, 'home' | 'keyring'> & { store?: Store };

export async function openWorkspace({
	home,
	databaseUrl = process.env.A2A_FIREWALL_DATABASE_URL?.trim(),
	secret = process.env.A2A_FIREWALL_SECRET,
}: WorkspaceOptions): Promise<Workspace> {
	if (databaseUrl && !secret) {
		throw new FirewallError(
			'configuration',
			'PostgreSQL needs A2A_FIREWALL_SECRET, the same on every replica. Make one with "openssl rand -base64 32".',
		);
	}
	const givenSecret = secret && checkedSecret(secret, 'A2A_FIREWALL_SECRET');
	const store = await Store.open(databaseUrl ? { databaseUrl } : { file: join(home, STORE_FILE) });
	try {
		const readState = (): Promise<{ workspace_id: string; secret_check: string } | undefined> =>
			store.read((db) =>
				db.selectFrom('state').select(['workspace_id', 'secret_check']).executeTakeFirst(),
			);
		const existing = await readState();
		const keyring = new Keyring(givenSecret || secretFromFile(home, !existing));
		if (!existing) await createState(store, keyring);

		const state = existing ?? (await readState())!;
		if (state.secret_check !== keyring.digest('secret check')) {
			throw new FirewallError(
				'configuration',
				`The master secret in ${givenSecret ? 'A2A_FIREWALL_SECRET' : secretFileIn(home)} is not the one that the store at ${store.location} was made with. Put the original back.`,
			);
		}
		return { id: state.workspace_id, home, store, keyring };
	} catch (error) {
		await store.close();
		throw error;
	}
}

async function createState(store: Store, keyring: Keyring): Promise<void> {
	await store.write((db) =>
		db
			.insertInto('state')
			.values({
				id: 1,
				workspace_id: randomUUID(),
				secret_check: keyring.digest('secret check'),
				revision: 0,
				paused_until: 0,
				head: JSON.stringify(signCheckpoint(keyring, 'head', GENESIS)),
				anchor: '',
			})
			.onConflict((conflict) => conflict.doNothing())
			.execute(),
	);
}
