import { COST_OF_A_VALUE, isPauseDue, type Work } from '../../common/work';
import { costOf, type ContentTree, type Leaf } from '../../detect/content-tree';
import { findInSlices, SLICE_LENGTH } from '../../detect/slices';
import { findTokens, restoreValue, type TokenMatch } from '../../detect/token';
import type { TokenValue } from './vault';

export type TokensByLeaf = Map<Leaf, TokenMatch[]>;

export interface Restoration {
	/** The tokens that were restored. */
	values: Map<string, TokenValue>;
	/** Each restored entity type, and the first leaf that had it. */
	types: Map<string, Leaf>;
	count: number;
	unresolved: string[];
}

export function* collectTokens(tree: ContentTree): Work<TokensByLeaf> {
	const byLeaf: TokensByLeaf = new Map();
	for (const leaf of tree.leaves) {
		if (!leaf.judged || !leaf.chosen) continue;
		const tokens =
			leaf.text.length > SLICE_LENGTH
				? yield* findInSlices(leaf.text, findTokens)
				: findTokens(leaf.text);
		if (tokens.length) byLeaf.set(leaf, tokens);
		if (isPauseDue(costOf(leaf))) yield;
	}
	return byLeaf;
}

/** Puts the values into the tree. */
export function* restoreContent(
	tree: ContentTree,
	byLeaf: TokensByLeaf,
	vault: Map<string, TokenValue>,
	isKnownType: (type: string) => boolean,
): Work<Restoration> {
	const values = new Map<string, TokenValue>();
	const types = new Map<string, Leaf>();
	const unresolved = new Set<string>();
	let count = 0;
	for (const [leaf, tokens] of byLeaf) {
		for (const match of tokens) {
			const value = vault.get(match.token);
			if (value === undefined) {
				if (isOurs(leaf.text, match, isKnownType)) unresolved.add(match.token);
				continue;
			}
			values.set(match.token, value);
			if (!types.has(match.label)) types.set(match.label, leaf);
			count++;
			if (isPauseDue(COST_OF_A_VALUE)) yield;
		}
		tree.set(
			leaf,
			restoreValue(leaf.text, (token) => vault.get(token), tokens),
		);
	}
	return { values, types, count, unresolved: [...unresolved] };
}

/** Other systems have names like Stripe's `tok_visa_chargeDeclined`, which are no lost tokens of ours. */
export function isOurs(
	text: string,
	{ start, end, label }: TokenMatch,
	isKnownType: (type: string) => boolean,
): boolean {
	return isKnownType(label) || /^[^A-Z]*_[a-z2-7]{12}\W?$/.test(text.slice(start, end + 1));
}
