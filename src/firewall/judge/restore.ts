import { FirewallError } from '../../common/errors';
import { COST_OF_A_VALUE, finishInTurns, isPauseDue } from '../../common/work';
import type { Finders } from '../../policy/finders';
import { collectTokens, isOurs, restoreContent, type TokensByLeaf } from '../vault/restore';
import { VaultReader } from '../vault/vault';
import type { Reading } from '../workspace';
import type { Caller, Case } from './case';
import { readTree, restores, scopeOf } from './read';
import { forEachCase } from './steps';

/** Looks up the tokens of a batch, with one query for each scope, and restores those that were asked for. */
export async function restoreTokensOf(
	cases: Case[],
	workspace: Reading,
	finders: Finders,
	caller: Caller,
): Promise<void> {
	const asking = cases.filter(
		({ event, verdict }) => !verdict && (restores(event) || event.mask?.knownTokens?.length),
	);
	if (!asking.length) return;
	const isKnownType = (type: string): boolean => finders.isKnownType(type);

	const found = new Map<Case, TokensByLeaf>();
	const groups = new Map<
		string[] | undefined,
		Map<string, { cases: Case[]; tokens: Set<string> }>
	>();
	await finishInTurns(
		forEachCase(asking, function* (current) {
			const { event } = current;
			const byLeaf: TokensByLeaf = restores(event) ? yield* collectTokens(current.tree) : new Map();
			found.set(current, byLeaf);
			if (caller.agent !== undefined) {
				const hasTokens = [...byLeaf].some(([leaf, matches]) =>
					matches.some((match) => isOurs(leaf.text, match, isKnownType)),
				);
				if (hasTokens || event.kind === 'detokenize') {
					throw new FirewallError(
						'forbidden',
						'Restoring tokens takes a workspace key, and this is an agent key. Put a workspace key in the credential.',
					);
				}
				return;
			}
			// The events of a batch share one list of other scopes, which can be long.
			const group = groups
				.getOrInsertComputed(event.otherScopes, () => new Map())
				.getOrInsertComputed(scopeOf(event), () => ({ cases: [], tokens: new Set() }));
			group.cases.push(current);
			for (const token of event.mask?.knownTokens ?? []) group.tokens.add(token);
			for (const matches of byLeaf.values())
				for (const { token } of matches) {
					group.tokens.add(token);
					if (isPauseDue(COST_OF_A_VALUE)) yield;
				}
		}),
	);

	const reader = new VaultReader(workspace);
	for (const [otherScopes = [], byScope] of groups) {
		for (const [scope, group] of byScope) {
			const vault = await reader.lookUp(scope, otherScopes, [...group.tokens]);
			await finishInTurns(
				forEachCase(group.cases, function* (current) {
					const { event } = current;
					for (const token of event.mask?.knownTokens ?? [])
						if (vault.has(token)) current.known.set(token, vault.get(token)!);
					if (!restores(event)) return;
					current.restoration = yield* restoreContent(
						current.tree,
						found.get(current)!,
						vault,
						isKnownType,
					);
					if (!current.restoration.count) return;
					current.known = current.restoration.values;
					current.event = { ...event, ...current.tree.result() };
					current.tree = yield* readTree({ ...current.event, onlyFields: undefined });
				}),
			);
		}
	}
}
