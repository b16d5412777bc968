import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { TOKEN_ID_LENGTH, tokenLabel } from '../../detect/token';
import { bulkInsert, inGroups } from '../../store/prepared';
import type { VaultRow } from '../../store/tables';
import type { Keyring } from '../keyring';
import type { Reading } from '../workspace';

export type TokenValue = string | number;

/** Tokenizing a value again renews it. */
export const saveTokens = bulkInsert('vault', (insert) =>
	insert.onConflict((conflict) =>
		conflict.columns(['scope', 'token']).doUpdateSet({ expires_at: sql`excluded.expires_at` }),
	),
);

const scopeKeyOf = (keyring: Keyring, scope: string): string => keyring.mark(`scope ${scope}`);
const labels = new Map<string, string>();

/** Makes the tokens of one batch, and the rows that must be saved before any of them is given out. */
export class TokenMint {
	readonly rows: VaultRow[] = [];
	private readonly made = new Map<string, string>();

	constructor(
		private readonly keyring: Keyring,
		private readonly expiresAt: number,
	) {}

	forScope(agent: string, scope: string): (type: string, value: TokenValue) => string {
		let scopeKey: string | undefined;
		const owner = JSON.stringify([agent, scope]);
		return (type, value) => {
			// JSON tells the number 1 from the text "1".
			const identity = owner + JSON.stringify(value);
			let token = this.made.get(type + identity);
			if (!token) {
				if (!labels.has(type)) labels.set(type, tokenLabel(type));
				const id = this.keyring.name(identity, TOKEN_ID_LENGTH);
				token = `tok_${labels.get(type)}_${id}`;
				scopeKey ??= scopeKeyOf(this.keyring, scope);
				this.rows.push({
					scope: scopeKey,
					token,
					sealed: this.keyring.seal(value, scopeKey + token),
					expires_at: this.expiresAt,
				});
				this.made.set(type + identity, token);
			}
			return token;
		};
	}
}

/** The value of each token that one of these scopes holds, and that has not expired. */
export async function lookUpTokens(
	{ store, keyring }: Reading,
	scope: string,
	otherScopes: string[],
	tokens: string[],
): Promise<Map<string, TokenValue>> {
	const values = new Map<string, TokenValue>();
	let missing = tokens;
	// An event's own scope comes first, and nearly always has them all.
	for (const scopeGroup of [[scope], ...inGroups(otherScopes)]) {
		if (!missing.length || !store) break;
		const scopeKeys = scopeGroup.map((name) => scopeKeyOf(keyring, name));
		for (const group of inGroups(missing)) {
			const rows = await store.read((db) =>
				db
					.selectFrom('vault')
					.select(['scope', 'token', 'sealed'])
					.where('scope', 'in', scopeKeys)
					.where('token', 'in', group)
					.where('expires_at', '>', Date.now())
					.execute(),
			);
			for (const row of rows)
				values.set(row.token, keyring.open(row.sealed, row.scope + row.token));
			if (tokens.length > group.length) await nextTurn();
		}
		missing = missing.filter((token) => !values.has(token));
	}
	return values;
}
