import { LineCounter, isNode, isScalar, parseDocument, visit, type Document } from 'yaml';
import type { z } from 'zod';
import { FirewallError } from '../common/errors';
import { compileCondition } from './conditions';
import { compilePattern } from './patterns';
import { BUILTIN_RULE_IDS } from './rules';
import { policySchema, type PolicyDocument, type PolicySection } from './schema';

const MAX_POLICY_BYTES = 1024 * 1024;

type Path = PropertyKey[];
type Problem = { path: Path; message: string };

/** Reads YAML or JSON. Throws `invalid_policy` with the line and cause of each fault. */
export async function parsePolicy(source: string): Promise<PolicyDocument> {
	if (source.length > MAX_POLICY_BYTES) throw invalid(['it is larger than 1 MB']);
	const lineCounter = new LineCounter();
	const yaml = parseDocument(source, { lineCounter, prettyErrors: false });
	const lineAt = (offset: number): string => `line ${lineCounter.linePos(offset).line}`;
	if (yaml.errors.length) {
		throw invalid([`${lineAt(yaml.errors[0].pos[0])}: ${yaml.errors[0].message}`]);
	}

	const parsed = policySchema.safeParse(valuesOf(yaml));
	const problems = parsed.success
		? await checkMeaning(parsed.data)
		: parsed.error.issues.flatMap(describe);
	if (parsed.success && !problems.length) return parsed.data;
	throw invalid(
		problems.map(
			({ path, message }) =>
				`${lineAt(offsetOf(yaml, path))}: ${path.join('.') || 'the document'} ${message}`,
		),
	);
}

function invalid(causes: string[]): FirewallError {
	return new FirewallError(
		'invalid_policy',
		`The policy is not valid: ${causes.slice(0, 5).join('; ')}. Correct it and try again.`,
	);
}

function valuesOf(yaml: Document): unknown {
	// A heading whose entries are all commented out is the same as no heading.
	visit(yaml, {
		Pair(_, { key, value }) {
			if (isScalar(key) && key.value === 'args') return visit.SKIP;
			return value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined;
		},
		// `when: !has(args.id)` would otherwise lose its first word, as a YAML tag.
		Scalar(_, { tag }) {
			if (tag?.startsWith('!'))
				throw invalid([`a value that begins with "${tag.slice(0, 20)}" must be put in quotes`]);
		},
	});
	try {
		return yaml.toJS() ?? {};
	} catch (error) {
		throw invalid([(error as Error).message]);
	}
}

function describe(issue: z.core.$ZodIssue): Problem[] {
	if (issue.code === 'unrecognized_keys') {
		return issue.keys.map((key) => ({
			path: [...issue.path, key],
			message: 'is not a setting; docs/policy.md lists them',
		}));
	}
	if (issue.code !== 'invalid_type') return [issue];
	const expected = {
		object: 'a set of "name: value" lines',
		record: 'a set of "name: value" lines',
		string: 'text',
		number: 'a number',
		boolean: 'true or false',
	}[issue.expected as string];
	const message = /received undefined/.test(issue.message)
		? 'is missing'
		: `must be ${expected ?? issue.expected}`;
	return [{ path: issue.path, message }];
}

function offsetOf(yaml: Document, path: Path): number {
	const node = path.length ? yaml.getIn(path, true) : yaml.contents;
	if (isNode(node) && node.range) return node.range[0];
	return path.length ? offsetOf(yaml, path.slice(0, -1)) : 0;
}

/** What the schema cannot see: conditions and patterns that do not compile, and clashing ids. */
async function checkMeaning(document: PolicyDocument): Promise<Problem[]> {
	const problems: Problem[] = [];
	const attempt = (path: Path, compiling: Promise<unknown>): Promise<unknown> =>
		compiling.catch((error: Error) => problems.push({ path, message: error.message }));

	const sections: [Path, PolicySection][] = [
		[[], document],
		...Object.entries(document.agents ?? {}).map(([agent, section]): [Path, PolicySection] => [
			['agents', agent],
			section,
		]),
	];
	for (const [path, { rules = [] }] of sections) {
		const ids = new Set(BUILTIN_RULE_IDS);
		for (const [index, { id, when }] of rules.entries()) {
			if (ids.has(id))
				problems.push({
					path: [...path, 'rules', index, 'id'],
					message: 'is already the id of another rule',
				});
			ids.add(id);
			await attempt([...path, 'rules', index, 'when'], compileCondition(when));
		}
	}
	for (const [index, { pattern }] of (document.data?.patterns ?? []).entries()) {
		await attempt(['data', 'patterns', index, 'pattern'], compilePattern(pattern));
	}
	return problems;
}
