import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { idSequence } from '../../common/ids';
import { bulkInsert, inGroups } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { VaultRow } from '../../store/tables';
import type { Keyring } from '../keyring';
import type { Reading, Workspace } from '../workspace';

// Values are encrypted together, a sheet at a time: one cipher for each would cost more than finding them.
// The `vault` table says which sheet has a token.

export type TokenValue = string | number;
export type VaultEntry = [scopeKey: string, token: string, value: TokenValue];

const VALUES_PER_SHEET = 100;
const SHEETS_PER_QUERY = 20;

const insertSheets = bulkInsert('sheets');
/** Tokenizing a value again renews it. */
const insertTokens = bulkInsert('vault', (insert) =>
	insert.onConflict((conflict) =>
		conflict.columns(['scope', 'token']).doUpdateSet({ sheet: sql`excluded.sheet` }),
	),
);

export const scopeKeyOf = (keyring: Keyring, scope: string): string =>
	keyring.mark(`scope ${scope}`);

/** The entries must be distinct. */
export async function saveTokens(
	db: Queries,
	keyring: Keyring,
	entries: VaultEntry[],
	expiresAt: number,
): Promise<void> {
	if (!entries.length) return;
	const nextId = idSequence();
	const rows: VaultRow[] = [];
	const sheets = Array.from(inGroups(entries, VALUES_PER_SHEET), (group) => {
		const id = nextId();
		for (const [scope, token] of group) rows.push({ scope, token, sheet: id });
		return { id, expires_at: expiresAt, sealed: keyring.seal(group, `sheet ${id}`) };
	});
	await insertSheets(db, sheets);
	await insertTokens(db, rows);
}

/** Looks up the tokens of one batch. It opens each sheet once. */
export class VaultReader {
	private readonly opened = new Set<string>();
	private readonly valuesByScope = new Map<string, Map<string, TokenValue>>();

	constructor(private readonly workspace: Reading) {}

	/** The value of each token that one of these scopes holds, and that has not expired. */
	async lookUp(
		scope: string,
		otherScopes: string[],
		tokens: string[],
	): Promise<Map<string, TokenValue>> {
		const { store, keyring } = this.workspace;
		const found = new Map<string, TokenValue>();
		// An event's own scope comes first, and nearly always has them all.
		for (const scopes of [[scope], ...inGroups(otherScopes)]) {
			if (found.size === tokens.length || !store) break;
			const scopeKeys = scopes.map((name) => scopeKeyOf(keyring, name));
			const isMissing = (token: string): boolean =>
				!found.has(token) && !this.take(scopeKeys[0], token, found);
			for (const group of inGroups(tokens)) {
				// Tokens that were made together are mostly asked for together, so a few lead to the rest.
				const few = group.length > VALUES_PER_SHEET ? group.filter(isScout) : [];
				for (const some of [few, group]) {
					const rows = await this.rowsOf(scopeKeys, some.filter(isMissing));
					await this.open(rows.map(({ sheet }) => sheet));
					for (const row of rows) this.take(row.scope, row.token, found);
				}
				if (tokens.length > group.length) await nextTurn();
			}
		}
		return found;
	}

	private async rowsOf(scopeKeys: string[], tokens: string[]): Promise<VaultRow[]> {
		if (!tokens.length) return [];
		return this.workspace.store!.read((db) =>
			db
				.selectFrom('vault')
				.selectAll()
				.where('scope', 'in', scopeKeys)
				.where('token', 'in', tokens)
				.execute(),
		);
	}

	private take(scopeKey: string, token: string, found: Map<string, TokenValue>): boolean {
		const value = this.valuesByScope.get(scopeKey)?.get(token);
		if (value !== undefined) found.set(token, value);
		return value !== undefined;
	}

	private async open(sheets: string[]): Promise<void> {
		const { store, keyring } = this.workspace;
		for (const ids of inGroups([...new Set(sheets).difference(this.opened)], SHEETS_PER_QUERY)) {
			const rows = await store!.read((db) =>
				db
					.selectFrom('sheets')
					.select(['id', 'sealed'])
					.where('id', 'in', ids)
					.where('expires_at', '>', Date.now())
					.execute(),
			);
			for (const { id, sealed } of rows) {
				this.opened.add(id);
				for (const [scopeKey, token, value] of keyring.open<VaultEntry[]>(sealed, `sheet ${id}`))
					this.valuesByScope.getOrInsertComputed(scopeKey, () => new Map()).set(token, value);
			}
			if (ids.length === SHEETS_PER_QUERY) await nextTurn();
		}
	}
}

const isScout = (_: string, index: number): boolean => index % (VALUES_PER_SHEET / 4) === 0;

/** Deletes some expired sheets with their tokens. True if more may be left. */
export async function purgeTokens({ store, keyring }: Workspace, now: number): Promise<boolean> {
	const sheets = await store.read((db) =>
		db.selectFrom('sheets').selectAll().where('expires_at', '<=', now).limit(2).execute(),
	);
	for (const { id, sealed } of sheets) {
		await store.write(async (db) => {
			for (const [scope, token] of keyring.open<VaultEntry[]>(sealed, `sheet ${id}`)) {
				await db
					.deleteFrom('vault')
					.where('scope', '=', scope)
					.where('token', '=', token)
					.where('sheet', '=', id)
					.execute();
			}
			await db.deleteFrom('sheets').where('id', '=', id).execute();
		});
	}
	return sheets.length > 0;
}
