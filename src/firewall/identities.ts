import { FirewallError } from '../common/errors';
import { prepared } from '../store/prepared';
import { changeSettings, type Core } from './core';

/** How far a signed request's time may be from ours, either way. */
export const MAX_CLOCK_SKEW_MS = 300_000;
// A request dated ahead stays fresh for twice the skew; the rest allows for replicas' own clocks.
const NONCE_LIFE_MS = 3 * MAX_CLOCK_SKEW_MS;

// Updating a row to itself makes it come back, so one statement finds the first user either way.
const claimNonce = prepared((db, nonce: string, task: string, expires_at: number) =>
	db
		.insertInto('nonces')
		.values({ nonce, task, expires_at })
		.onConflict((conflict) =>
			conflict.column('nonce').doUpdateSet((row) => ({ task: row.ref('nonces.task') })),
		)
		.returning('task'),
);

/** The Ed25519 keys that agents sign their requests with, and the signatures that were used. */
export class Identities {
	private registered?: { revision: number; byAgent: Map<string, string> };

	constructor(private readonly core: Core) {}

	/** A function from an agent's name to its public key, in hex, if it has registered one. */
	async publicKeys(): Promise<(agent: string | undefined) => string | undefined> {
		const { revision, labelOf } = await this.core.settings.current();
		if (this.registered?.revision !== revision) {
			const byAgent = new Map((await this.list()).map((row) => [row.agent, row.publicKey]));
			this.registered = { revision, byAgent };
		}
		const { byAgent } = this.registered;
		return (agent) => (byAgent.size ? byAgent.get(labelOf(agent).toLowerCase()) : undefined);
	}

	list(): Promise<{ agent: string; publicKey: string }[]> {
		return this.core.store.read((db) =>
			db
				.selectFrom('agents')
				.select(['name as agent', 'public_key as publicKey'])
				.where('public_key', 'is not', null)
				.$narrowType<{ publicKey: string }>()
				.orderBy('name')
				.execute(),
		);
	}

	/** Only once: else whoever took an agent's API key could put in a signing key of their own. */
	async register(name: string, publicKey: string, by: string): Promise<void> {
		const agent = await this.labelOf(name);
		const public_key = publicKey.trim().toLowerCase();
		if (!/^[\da-f]{64}$/.test(public_key))
			throw new FirewallError('bad_request', 'A public key is 64 hex digits of an Ed25519 key.');
		await changeSettings(this.core, by, async (db) => {
			const saved = await db
				.insertInto('agents')
				.values({ name: agent.toLowerCase(), suspended: 0, public_key })
				.onConflict((conflict) =>
					conflict
						.column('name')
						.doUpdateSet({ public_key })
						.where('agents.public_key', 'is', null),
				)
				.returning('name')
				.execute();
			if (!saved.length) {
				throw new FirewallError(
					'conflict',
					'This agent has a signing key already. To replace it, first run "a2a-firewall keys signing remove AGENT".',
				);
			}
			const description = `The agent "${agent}" must now sign its requests.`;
			return { what: 'signing-key-registered', description, agent };
		});
	}

	async remove(name: string, by: string): Promise<void> {
		const agent = await this.labelOf(name);
		await changeSettings(this.core, by, async (db) => {
			const { numUpdatedRows } = await db
				.updateTable('agents')
				.set({ public_key: null })
				.where('name', '=', agent.toLowerCase())
				.where('public_key', 'is not', null)
				.executeTakeFirstOrThrow();
			if (!numUpdatedRows) {
				throw new FirewallError(
					'not_found',
					'That agent has no signing key. "a2a-firewall keys signing list" shows those that do.',
				);
			}
			const description = `The agent "${agent}" need no longer sign its requests.`;
			return { what: 'signing-key-removed', description, agent };
		});
	}

	/** False if any replica has lately used this value, such as a signed hash, for another task. */
	async useOnce(nonce: string, task: string): Promise<boolean> {
		const [first] = await this.core.store.write((db) =>
			claimNonce(db, nonce, task, Date.now() + NONCE_LIFE_MS),
		);
		return first.task === task;
	}

	private async labelOf(name: string): Promise<string> {
		const agent = (await this.core.settings.current()).labelOf(name);
		if (agent) return agent;
		throw new FirewallError('bad_request', 'Name the agent that the signing key is for.');
	}
}
