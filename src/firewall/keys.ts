import { hash, randomBytes } from 'node:crypto';
import { FirewallError } from '../common/errors';
import type { KeyRow } from '../store/tables';
import { changeSettings, type Core } from './core';

const KEY_PREFIXES = { workspace: 'ws_', agent: 'agt_', proxy: 'pk_' } as const;

export type KeyRole = keyof typeof KEY_PREFIXES;

export interface KeyInfo {
	id: string;
	role: KeyRole;
	/** For an agent key the agent's name, for a proxy key its subject. */
	name: string;
	createdAt: number;
	revokedAt?: number;
}

// Keys are 256 random bits, so a plain hash is as hard to reverse as a slow one.
const hashOf = (key: string): string => hash('sha256', key, 'base64url');

export class Keys {
	private live?: { revision: number; byHash: Map<string, KeyInfo> };

	constructor(private readonly core: Core) {}

	/** The key itself is given once, here, and never stored. */
	async create(role: KeyRole, name: string, by: string): Promise<KeyInfo & { key: string }> {
		const label = (await this.core.settings.current()).labelOf(name);
		if (!label)
			throw new FirewallError('bad_request', 'A key needs a name, such as "n8n-production".');
		const key = KEY_PREFIXES[role] + randomBytes(32).toString('base64url');
		const row: KeyRow = {
			id: randomBytes(4).toString('hex'),
			hash: hashOf(key),
			role,
			name: label,
			created_at: Date.now(),
			revoked_at: null,
		};
		await changeSettings(this.core, by, async (db) => {
			await db.insertInto('keys').values(row).execute();
			return {
				what: 'key-created',
				description: `The ${role} key "${label}" (${row.id}) was created.`,
			};
		});
		return { key, ...toInfo(row) };
	}

	async list(): Promise<KeyInfo[]> {
		return (await this.rows()).map(toInfo);
	}

	/** By id, or by name if only one live key has it. */
	async revoke(idOrName: string, by: string): Promise<KeyInfo> {
		const wanted = idOrName.trim();
		const matches = (await this.list()).filter(
			({ id, name, revokedAt }) => !revokedAt && (id === wanted || name === wanted),
		);
		if (matches.length > 1)
			throw new FirewallError(
				'conflict',
				`Several keys have that name. Give one id: ${matches.map(({ id }) => id).join(', ')}.`,
			);
		if (!matches.length)
			throw new FirewallError(
				'not_found',
				'No live key has that id or name. "a2a-firewall keys list" shows them.',
			);
		const revoked = { ...matches[0], revokedAt: Date.now() };
		await changeSettings(this.core, by, async (db) => {
			await db
				.updateTable('keys')
				.set({ revoked_at: revoked.revokedAt })
				.where('id', '=', revoked.id)
				.execute();
			return {
				what: 'key-revoked',
				description: `The ${revoked.role} key "${revoked.name}" (${revoked.id}) was revoked.`,
			};
		});
		return revoked;
	}

	/** Undefined for a key that is unknown or revoked. */
	async authenticate(key: string): Promise<KeyInfo | undefined> {
		const { revision } = await this.core.settings.current();
		if (this.live?.revision !== revision) {
			const rows = (await this.rows()).filter((row) => row.revoked_at === null);
			this.live = { revision, byHash: new Map(rows.map((row) => [row.hash, toInfo(row)])) };
		}
		return this.live.byHash.get(hashOf(key.trim()));
	}

	/** Undefined for an id that is unknown or revoked. */
	async find(id: string): Promise<KeyInfo | undefined> {
		const row = await this.core.store.read((db) =>
			db.selectFrom('keys').selectAll().where('id', '=', id).executeTakeFirst(),
		);
		return row?.revoked_at === null ? toInfo(row) : undefined;
	}

	private rows(): Promise<KeyRow[]> {
		return this.core.store.read((db) =>
			db.selectFrom('keys').selectAll().orderBy('created_at').execute(),
		);
	}
}

function toInfo({ id, role, name, created_at, revoked_at }: KeyRow): KeyInfo {
	return {
		id,
		role: role as KeyRole,
		name,
		createdAt: created_at,
		revokedAt: revoked_at ?? undefined,
	};
}
