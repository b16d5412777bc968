import { Finders } from '../policy/finders';
import { compilePolicy, type Policy } from '../policy/policy';
import type { PolicyDocument } from '../policy/schema';
import { prepared } from '../store/prepared';
import type { Keyring } from './keyring';
import { createLabeller } from './labels';
import type { Workspace } from './workspace';

const MAX_OVERLAYS = 50;

export interface StoredPolicy {
	text: string;
	/** Stored beside the text, so that judging need not load the parser. */
	document: PolicyDocument;
}

/** All that judging needs from the store, as of one revision. */
export interface Settings {
	revision: number;
	/** The stored policy, and any laid over it. */
	documents: PolicyDocument[];
	policy: Policy;
	finders: Finders;
	registeredSecrets: string[];
	pausedUntil: number;
	/** Lower-case labels. */
	suspendedAgents: ReadonlySet<string>;
	labelOf(name: string | undefined): string;
}

const readState = prepared((db) => db.selectFrom('state').select(['revision', 'paused_until']));

/** Follows the store's revision, so that a change made by any process takes hold. */
export class SettingsCache {
	private settings?: Settings;
	private checkedAt = -Infinity;
	private checking?: Promise<Settings>;
	private readonly overlays = new Map<string, Settings>();

	constructor(
		private readonly workspace: Workspace,
		private readonly maxAgeMs: number,
	) {}

	async current(overlay?: string): Promise<Settings> {
		if (!this.checking || performance.now() - this.checkedAt >= this.maxAgeMs) {
			this.checkedAt = performance.now();
			this.checking = this.refresh();
			this.checking.catch(() => this.forget());
		}
		const stored = await this.checking;
		if (!overlay?.trim()) return stored;

		let laidOver = this.overlays.get(overlay);
		if (laidOver?.revision !== stored.revision) {
			const { parsePolicy } = await import('../policy/parse');
			laidOver = await withDocuments(this.workspace.keyring, stored, [
				...stored.documents,
				await parsePolicy(overlay),
			]);
			if (this.overlays.size >= MAX_OVERLAYS) this.overlays.clear();
			this.overlays.set(overlay, laidOver);
		}
		return laidOver;
	}

	/** After a change by this process, which should not wait for the next check. */
	forget(): void {
		this.checking = undefined;
	}

	private async refresh(): Promise<Settings> {
		const { store, keyring } = this.workspace;
		const [{ revision, paused_until }] = await store.read(readState);
		if (this.settings?.revision === revision) return this.settings;

		const [policy, secrets, agents] = await store.read(
			async (db) =>
				[
					await db
						.selectFrom('policies')
						.select('sealed')
						.orderBy('version', 'desc')
						.limit(1)
						.executeTakeFirst(),
					await db.selectFrom('secrets').select('sealed').execute(),
					await db.selectFrom('agents').select('name').where('suspended', '=', 1).execute(),
				] as const,
		);
		const base = {
			revision,
			pausedUntil: paused_until,
			registeredSecrets: secrets.map(({ sealed }) => keyring.open<string>(sealed, 'secret')),
			suspendedAgents: new Set(agents.map(({ name }) => name)),
		};
		const document = policy ? keyring.open<StoredPolicy>(policy.sealed, 'policy').document : {};
		return (this.settings = await withDocuments(keyring, base, [document]));
	}
}

/** The same workspace under other policy documents. */
export async function withDocuments(
	keyring: Keyring,
	base: Omit<Settings, 'documents' | 'policy' | 'finders' | 'labelOf'>,
	documents: PolicyDocument[],
): Promise<Settings> {
	const policy = await compilePolicy(documents);
	const finders = new Finders(policy, base.registeredSecrets);
	const labelOf = createLabeller(keyring, (text) => finders.structured(text));
	return { ...base, documents, policy, finders, labelOf };
}
