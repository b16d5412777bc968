import { randomBytes } from 'node:crypto';
import { FirewallError } from '../../../common/errors';
import type { ContentTree, Leaf } from '../../../detect/content-tree';

/**
 * The backend changes one text at a time. This sends many leaves as one, and puts each part of the
 * result back in its place, so that the item keeps its structure.
 */
export async function rewriteLeaves(
	tree: ContentTree,
	leaves: Leaf[],
	rewrite: (text: string) => Promise<string>,
): Promise<void> {
	// Letters only, so that no detector takes it for a value or reads across it.
	const mark = Array.from(randomBytes(16), (byte) => String.fromCharCode(97 + (byte % 26)));
	const separator = `\n<${mark.join('')}>\n`;
	const parts = (await rewrite(leaves.map(({ text }) => text).join(separator))).split(separator);
	if (leaves.length && parts.length !== leaves.length) {
		throw new FirewallError(
			'internal',
			"The backend's reply cannot be put back into the item's fields. Send one text in place of the whole item.",
		);
	}
	for (const [index, leaf] of leaves.entries())
		if (parts[index] !== leaf.text) tree.set(leaf, parts[index]);
}
