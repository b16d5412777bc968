import { TOKEN_ID_LENGTH, tokenLabel } from '../../detect/token';
import type { Keyring } from '../keyring';
import type { Replace } from './mask';
import { scopeKeyOf, type TokenValue, type VaultEntry } from './vault';

const prefixes = new Map<string, string>();
const prefixOf = (type: string): string => `tok_${tokenLabel(type)}_`;

/** Makes the tokens of one batch, and the entries that must be saved before any is given out. */
export class TokenMint {
	readonly entries: VaultEntry[] = [];
	private readonly byAgent = new Map<string, Map<string, Replace>>();

	constructor(private readonly keyring: Keyring) {}

	forScope(agent: string, scope: string): Replace {
		return this.byAgent
			.getOrInsertComputed(agent, () => new Map())
			.getOrInsertComputed(scope, () => this.minter(agent, scope));
	}

	private minter(agent: string, scope: string): Replace {
		const owner = JSON.stringify([agent, scope]);
		const byPrefix = new Map<string, Map<TokenValue, string>>();
		let scopeKey: string | undefined;
		return (type, value) => {
			const prefix = prefixes.getOrInsertComputed(type, prefixOf);
			const made = byPrefix.getOrInsertComputed(prefix, () => new Map());
			let token = made.get(value);
			if (!token) {
				// JSON tells the number 1 from the text "1".
				token = prefix + this.keyring.name(owner + JSON.stringify(value), TOKEN_ID_LENGTH);
				this.entries.push([(scopeKey ??= scopeKeyOf(this.keyring, scope)), token, value]);
				made.set(value, token);
			}
			return token;
		};
	}
}
