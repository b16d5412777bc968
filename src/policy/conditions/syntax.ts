import type { ASTNode } from '@marcbachmann/cel-js';

/** Every node of a parsed condition, outermost first. */
export function* nodesOf(tree: unknown): Generator<ASTNode> {
	if (Array.isArray(tree)) {
		for (const child of tree) yield* nodesOf(child);
		return;
	}
	const node = Object(tree) as ASTNode;
	if (!node.op) return;
	yield node;
	if (node.op !== 'value') yield* nodesOf(node.args);
}

/** The parts of `owner.name` or `owner["name"]`, or of their optional forms. */
export function fieldAccessOf(node: ASTNode): { owner: ASTNode; name: string } | undefined {
	if (node.op === '.' || node.op === '.?') return { owner: node.args[0], name: node.args[1] };
	if (node.op !== '[]' && node.op !== '[?]') return undefined;
	const [owner, index] = node.args;
	const name = textOf(index);
	return name === undefined ? undefined : { owner, name };
}

export function textOf(node: ASTNode): string | undefined {
	return node.op === 'value' && typeof node.args === 'string' ? node.args : undefined;
}
