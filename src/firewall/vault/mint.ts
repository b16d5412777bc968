import { TOKEN_ID_LENGTH, tokenLabel } from '../../detect/token';
import type { Keyring } from '../keyring';
import { scopeKeyOf, type TokenValue, type VaultEntry } from './vault';

const labels = new Map<string, string>();

/** Makes the tokens of one batch, and the entries that must be saved before any is given out. */
export class TokenMint {
	readonly entries: VaultEntry[] = [];
	private readonly byOwner = new Map<string, (type: string, value: TokenValue) => string>();

	constructor(private readonly keyring: Keyring) {}

	forScope(agent: string, scope: string): (type: string, value: TokenValue) => string {
		const owner = JSON.stringify([agent, scope]);
		if (!this.byOwner.has(owner)) this.byOwner.set(owner, this.minter(owner, scope));
		return this.byOwner.get(owner)!;
	}

	private minter(owner: string, scope: string): (type: string, value: TokenValue) => string {
		const made = new Map<string, string>();
		let scopeKey: string | undefined;
		return (type, value) => {
			// JSON tells the number 1 from the text "1".
			const spelled = JSON.stringify(value);
			let token = made.get(type + spelled);
			if (!token) {
				if (!labels.has(type)) labels.set(type, tokenLabel(type));
				token = `tok_${labels.get(type)}_${this.keyring.name(owner + spelled, TOKEN_ID_LENGTH)}`;
				this.entries.push([(scopeKey ??= scopeKeyOf(this.keyring, scope)), token, value]);
				made.set(type + spelled, token);
			}
			return token;
		};
	}
}
