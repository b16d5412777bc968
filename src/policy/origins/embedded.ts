import type { Json } from '../../common/json';
import type { Work } from '../../common/work';
import { ContentTree, type Leaf, type Place } from '../../detect/content-tree';
import { looksLikeJson } from '../../detect/token';

const MAX_EMBEDDED_LENGTH = 2 * 1024 * 1024;
const MAX_EMBEDDING = 2;
const ENVELOPE_FIELD = /^(?:response|output|result|data|stdout|input|query|arguments)$/;

/** The judged leaves. Tools often wrap a record as JSON text, which is read as that record. */
export function* leavesWithin(tree: ContentTree, depth = 0): Work<Leaf[]> {
	const leaves: Leaf[] = [];
	for (const leaf of tree.leaves) {
		if (!leaf.judged) continue;
		const inner = depth < MAX_EMBEDDING ? yield* embeddedTree(leaf) : undefined;
		if (inner)
			for (const innerLeaf of yield* leavesWithin(inner, depth + 1)) leaves.push(innerLeaf);
		else leaves.push(leaf);
	}
	return leaves;
}

/** Whether a leaf is a tool's whole reply or input. Any other, such as a mail's body, is its author's free text. */
export function isEnvelope({ field, parentField }: Leaf): boolean {
	return !field || ENVELOPE_FIELD.test(field) || (field === 'text' && parentField === 'content');
}

function* embeddedTree(leaf: Leaf): Work<ContentTree | undefined> {
	const { text } = leaf;
	if (text.length > MAX_EMBEDDED_LENGTH || !looksLikeJson(text) || !isEnvelope(leaf))
		return undefined;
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
