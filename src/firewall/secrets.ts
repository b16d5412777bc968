import { FirewallError } from '../common/errors';
import { changeSettings, type Core } from './core';

const MIN_LENGTH = 8;
const MAX_LENGTH = 8192;

export interface SecretInfo {
	id: string;
	name: string;
	createdAt: number;
}

/** Secrets registered by value, which are then caught whatever they look like. */
export class Secrets {
	constructor(private readonly core: Core) {}

	async add(name: string, secret: string, by: string): Promise<SecretInfo> {
		const value = secret.trim();
		if (value.length < MIN_LENGTH || value.length > MAX_LENGTH) {
			throw new FirewallError(
				'bad_request',
				`A secret must have ${MIN_LENGTH} to ${MAX_LENGTH} characters; a shorter one would match ordinary text.`,
			);
		}
		if (name.includes(value))
			throw new FirewallError(
				'bad_request',
				'The name holds the secret itself. Choose another name.',
			);
		const { keyring, settings } = this.core;
		const id = Buffer.from(keyring.digest('secret', value), 'base64url').toString('hex', 0, 6);
		const info = {
			id,
			name: (await settings.current()).labelOf(name) || id,
			createdAt: Date.now(),
		};
		await changeSettings(this.core, by, async (db) => {
			await db
				.insertInto('secrets')
				.values({
					id,
					name: info.name,
					sealed: keyring.seal(value, 'secret'),
					created_at: info.createdAt,
				})
				.onConflict((conflict) => conflict.column('id').doUpdateSet({ name: info.name }))
				.execute();
			return { what: 'secret-added', description: `The secret "${info.name}" was registered.` };
		});
		return info;
	}

	list(): Promise<SecretInfo[]> {
		return this.core.store.read((db) =>
			db
				.selectFrom('secrets')
				.select(['id', 'name', 'created_at as createdAt'])
				.orderBy('created_at')
				.execute(),
		);
	}

	remove(idOrName: string, by: string): Promise<void> {
		return changeSettings(this.core, by, async (db) => {
			const [removed] = await db
				.deleteFrom('secrets')
				.where((row) => row.or([row('id', '=', idOrName), row('name', '=', idOrName)]))
				.returning('name')
				.execute();
			if (!removed)
				throw new FirewallError(
					'not_found',
					'No secret has that id or name. "a2a-firewall secrets list" shows them.',
				);
			return { what: 'secret-removed', description: `The secret "${removed.name}" was removed.` };
		});
	}
}
