import type { ASTNode } from '@marcbachmann/cel-js';
import { nearest } from '../nearest';
import { fieldAccessOf } from './syntax';

const MAX_SEARCHED_VALUES = 10_000;

type Path = (string | number)[];

/** Makes a path fit for a reason: keys can themselves be personal values. */
export type SafePath = (path: string) => string;

/** The library's own messages can quote the content, so this quotes the condition instead. */
export function describeFailure(
	error: unknown,
	source: string,
	args: unknown,
	safePath: SafePath,
): string {
	const { code = 'error', node } = error as { code?: string; node?: ASTNode };
	const part = node ? source.slice(node.start, node.end) : 'a value';
	if (code === 'no_such_overload')
		return `${part} met a value of another type, such as text for a number`;
	if (code !== 'no_such_key' && code !== 'index_out_of_bounds')
		return `${part} failed: ${code.replaceAll('_', ' ')}`;

	const missing = node && fieldAccessOf(node)?.name;
	const paths = pathsByName(args);
	const name = missing && nearest(missing, paths.keys());
	if (!name) return `${part} is missing`;
	const steps = paths
		.get(name)!
		.map((key) => (typeof key === 'number' ? `[${key}]` : `.${safePath(key)}`));
	return `${part} is missing; the nearest field is args${steps.join('')}`;
}

/** Where each field name first stands, from the top down. */
function pathsByName(args: unknown): Map<string, Path> {
	const paths = new Map<string, Path>();
	const queue: [Path, unknown][] = [[[], args]];
	for (const [above, value] of queue) {
		if (!(value instanceof Map || Array.isArray(value))) continue;
		for (const [key, child] of value.entries()) {
			if (queue.length > MAX_SEARCHED_VALUES) return paths;
			const path = [...above, key];
			if (typeof key === 'string' && !paths.has(key)) paths.set(key, path);
			queue.push([path, child]);
		}
	}
	return paths;
}
