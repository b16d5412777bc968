import type { Json } from '../common/json';
import { finish } from '../common/work';
import { ContentTree } from '../detect/content-tree';

/** Rewrites every string, number and key, and gives back the same value where nothing changed. */
export function mapLeaves(value: Json, map: (leaf: string | number) => string | number): Json {
	if (typeof value === 'string') return map(value);
	const tree = finish(new ContentTree({ args: value }, { everyLeaf: true }).read());
	for (const leaf of tree.leaves) {
		const original = leaf.form === 'number' ? Number(leaf.text) : leaf.text;
		const mapped = map(original);
		if (mapped !== original) tree.set(leaf, mapped);
	}
	return tree.result().args as Json;
}
