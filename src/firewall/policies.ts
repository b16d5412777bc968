import { FirewallError } from '../common/errors';
import { DAY_MS } from '../common/time';
import type { Policy } from '../policy/policy';
import { changeSettings, type Core } from './core';
import type { StoredPolicy } from './settings';

export interface PolicyVersion {
	/** 0 until a policy is applied. */
	version: number;
	text: string;
	author: string;
	createdAt: number;
}

export class Policies {
	constructor(private readonly core: Core) {}

	/** The policy in force. `pausedUntil` is set while a pause lasts. */
	async current(): Promise<Policy & { pausedUntil?: number }> {
		const { policy, pausedUntil } = await this.core.settings.current();
		return pausedUntil > Date.now() ? { ...policy, pausedUntil } : policy;
	}

	/** The newest version, or a given one. */
	async show(version?: number): Promise<PolicyVersion> {
		const row = await this.core.store.read((db) =>
			db
				.selectFrom('policies')
				.selectAll()
				.$if(version !== undefined, (query) => query.where('version', '=', version!))
				.orderBy('version', 'desc')
				.limit(1)
				.executeTakeFirst(),
		);
		if (!row && version)
			throw new FirewallError('not_found', `There is no policy version ${version}.`);
		if (!row) return { version: 0, text: '', author: '', createdAt: 0 };
		const { text } = this.core.keyring.open<StoredPolicy>(row.sealed, 'policy');
		return { version: row.version, text, author: row.author, createdAt: row.created_at };
	}

	/** Gives the new version. With `basedOn`, it refuses to overwrite a change made since that one. */
	async apply(text: string, by: string, basedOn?: number): Promise<number> {
		const { parsePolicy } = await import('../policy/parse');
		const stored: StoredPolicy = { text, document: await parsePolicy(text) };
		const { labelOf } = await this.core.settings.current();
		let version = 0;
		await changeSettings(this.core, by, async (db) => {
			const newest = await db
				.selectFrom('policies')
				.select(({ fn }) => fn.max('version').as('version'))
				.executeTakeFirst();
			version = (newest?.version ?? 0) + 1;
			if (basedOn !== undefined && basedOn !== version - 1) {
				throw new FirewallError(
					'conflict',
					`The policy was changed to version ${version - 1} meanwhile. Load it again and repeat your change.`,
				);
			}
			const sealed = this.core.keyring.seal(stored, 'policy');
			await db
				.insertInto('policies')
				.values({ version, sealed, author: labelOf(by), created_at: Date.now() })
				.execute();
			return {
				what: 'policy',
				description: `Policy version ${version} was applied, in ${stored.document.mode ?? 'enforce'} mode.`,
			};
		});
		return version;
	}

	/** Drops to observe mode, and gives the time at which that ends. */
	async pause(by: string, forMs = DAY_MS): Promise<number> {
		const until = Date.now() + Math.round(forMs);
		await this.setPause(by, until, 'paused', `Paused until ${new Date(until).toISOString()}.`);
		return until;
	}

	resume(by: string): Promise<void> {
		return this.setPause(by, 0, 'resumed', 'The pause was ended.');
	}

	private setPause(by: string, until: number, what: string, description: string): Promise<void> {
		return changeSettings(this.core, by, async (db) => {
			await db.updateTable('state').set({ paused_until: until }).execute();
			return { what, description };
		});
	}
}
