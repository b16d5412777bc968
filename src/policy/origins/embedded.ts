import type { Json } from '../../common/json';
import type { Work } from '../../common/work';
import { ContentTree, type Leaf, type Place } from '../../detect/content-tree';
import { looksLikeJson } from '../../detect/token';

const MAX_EMBEDDED_LENGTH = 2 * 1024 * 1024;
const MAX_EMBEDDING = 2;
const ENVELOPE_FIELDS = new Set(
	'response output result data stdout input query arguments'.split(' '),
);

/** The judged leaves. Tools often wrap a record as JSON text, which is read as that record. */
export function* leavesWithin(tree: ContentTree, depth = 0): Work<Leaf[]> {
	const leaves: Leaf[] = [];
	for (const leaf of tree.leaves) {
		if (!leaf.judged) continue;
		const mayEmbed = depth < MAX_EMBEDDING && isEnvelope(leaf) && looksLikeJson(leaf.text);
		const inner = mayEmbed ? yield* embeddedTree(leaf.text) : undefined;
		if (inner)
			for (const innerLeaf of yield* leavesWithin(inner, depth + 1)) leaves.push(innerLeaf);
		else leaves.push(leaf);
	}
	return leaves;
}

/** Whether a leaf is a tool's whole reply or input. Any other, such as a mail's body, is its author's free text. */
export function isEnvelope({ field, parentField }: Leaf): boolean {
	return !field || ENVELOPE_FIELDS.has(field) || (field === 'text' && parentField === 'content');
}

function* embeddedTree(text: string): Work<ContentTree | undefined> {
	if (text.length > MAX_EMBEDDED_LENGTH) return undefined;
	try {
		return yield* new ContentTree({ args: JSON.parse(text) as Json }).read();
	} catch {
		return undefined;
	}
}

/** The names of the fields above a place, nearest first. */
export function fieldsAbove(place: Place): string[] {
	const names: string[] = [];
	for (let at = place; at.parent?.parent; at = at.parent)
		if (typeof at.key === 'string') names.push(at.key);
	return names;
}
