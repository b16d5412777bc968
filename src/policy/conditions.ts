import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { asJson } from '../detect/content-tree';
import { loadPatternCompiler, type Pattern } from './patterns';

const VARIABLE_TYPES = {
	kind: 'string',
	tool: 'string',
	args: 'dyn',
	text: 'string',
	agent: 'string',
	session: 'string',
	actions: 'list',
	findings: 'list',
	risk: 'double',
	destination: 'string',
	purpose: 'string',
	untrusted_destination: 'bool',
} as const;

export type Variables = Record<keyof typeof VARIABLE_TYPES, unknown>;

/** True or false, or else why the condition could not be evaluated. */
export type Condition = (variables: Variables) => boolean | { failure: string };

// The library's `matches` backtracks, so calls go to an RE2 one. The names are equally long, which keeps positions.
const MATCHES = 'matches';
const LINEAR_MATCHES = 'matchRE';

let environment: Promise<Environment> | undefined;

/** Throws an error whose message continues a sentence about the condition. */
export async function compileCondition(source: string): Promise<Condition> {
	let cel = await (environment ??= createEnvironment());
	const summaryOf = (error: unknown): string =>
		(error as { summary?: string }).summary ?? String(error);
	const checked = cel.check(source);
	if (!checked.valid) throw new Error(`is not a valid condition (${summaryOf(checked.error)})`);
	if (checked.type !== 'bool' && checked.type !== 'dyn') throw new Error('must give true or false');

	let runnable = source;
	const patternCalls = [...callsOf(cel.parse(source).ast, MATCHES)];
	if (patternCalls.length) {
		const compile = await loadPatternCompiler();
		const literals = new Map<unknown, Pattern>();
		for (const { receiver, argument } of patternCalls) {
			if (argument.op === 'value') literals.set(argument.args, compile(String(argument.args)));
			const at = runnable.indexOf(MATCHES, receiver.end);
			runnable = runnable.slice(0, at) + LINEAR_MATCHES + runnable.slice(at + MATCHES.length);
		}
		cel = cel
			.clone()
			.registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text: string, pattern: string) =>
				(literals.get(pattern) ?? compile(pattern)).test(text),
			);
	}

	const evaluate = cel.parse(runnable);
	return (variables) => {
		try {
			const result: unknown = evaluate(variables);
			return typeof result === 'boolean' ? result : { failure: 'it gave neither true nor false' };
		} catch (error) {
			return { failure: describeFailure(error, source) };
		}
	};
}

/** Plain objects become maps: the library refuses objects of another realm, or with a key named `constructor`. */
export function toConditionValue(original: unknown): unknown {
	const value = asJson(original);
	if (typeof value !== 'object' || value === null) return value ?? null;
	if (Array.isArray(value)) return Array.from(value, toConditionValue);
	const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
	return new Map(entries.map(([key, entry]) => [key, toConditionValue(entry)]));
}

async function createEnvironment(): Promise<Environment> {
	const { Environment } = await import('@marcbachmann/cel-js');
	const cel = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true });
	for (const [name, type] of Object.entries(VARIABLE_TYPES)) cel.registerVariable(name, type);

	// JSON has one kind of number, so whole and decimal numbers mix freely.
	const operations: Record<string, (left: number, right: number) => number> = {
		'+': (left, right) => left + right,
		'-': (left, right) => left - right,
		'*': (left, right) => left * right,
		'/': (left, right) => left / right,
		'%': (left, right) => left % right,
	};
	for (const [operator, operate] of Object.entries(operations)) {
		for (const signature of [`double ${operator} int`, `int ${operator} double`]) {
			cel.registerOperator(`${signature}: double`, (left: number, right: number) =>
				operate(Number(left), Number(right)),
			);
		}
	}
	return cel.registerOperator(
		'double == int',
		(left: number, right: bigint) => Number(left) === Number(right),
	);
}

function* callsOf(
	node: unknown,
	name: string,
): Generator<{ receiver: ASTNode; argument: ASTNode }> {
	if (Array.isArray(node)) {
		for (const child of node) yield* callsOf(child, name);
		return;
	}
	const { op, args } = Object(node) as { op?: string; args?: [string, ASTNode, ASTNode[]] };
	if (!op || op === 'value') return;
	if (op === 'rcall' && args![0] === name) yield { receiver: args![1], argument: args![2][0] };
	yield* callsOf(args, name);
}

/** The library's own messages can quote the content, so this quotes the condition instead. */
function describeFailure(error: unknown, source: string): string {
	const { code, node } = error as { code?: string; node?: ASTNode };
	const part = node ? source.slice(node.start, node.end) : 'a value';
	if (code === 'no_such_key' || code === 'index_out_of_range') return `${part} is missing`;
	if (code === 'no_such_overload')
		return `${part} met a value of another type, such as text for a number`;
	return `${part} failed: ${(code ?? 'error').replaceAll('_', ' ')}`;
}
