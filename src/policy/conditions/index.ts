import type { Environment, ParseResult } from '@marcbachmann/cel-js';
import { loadPatternCompiler, type Pattern } from '../patterns';
import { checkCondition } from './check';
import { loadEnvironments } from './environments';
import { describeFailure, type SafePath } from './failure';
import { nodesOf } from './syntax';
import type { Variables } from './variables';

export { toConditionValue, type Variables } from './variables';

/** True or false, or else why the condition could not be evaluated. */
export type Condition = (variables: Variables, safePath: SafePath) => boolean | { failure: string };

// The library's `matches` backtracks, so calls go to an RE2 one. The names are equally long, which keeps positions.
const MATCHES = 'matches';
const LINEAR_MATCHES = 'matchRE';

/** Throws an error whose message continues a sentence about the condition. */
export async function compileCondition(source: string): Promise<Condition> {
	const { checking, running } = await loadEnvironments();
	checkCondition(source, checking);
	const evaluate = await parseWithLinearPatterns(source, running);
	return (variables, safePath) => {
		try {
			const result: unknown = evaluate(variables);
			return typeof result === 'boolean' ? result : { failure: 'it gave neither true nor false' };
		} catch (error) {
			return { failure: describeFailure(error, source, variables.args, safePath) };
		}
	};
}

async function parseWithLinearPatterns(source: string, cel: Environment): Promise<ParseResult> {
	const parsed = cel.parse(source);
	const calls = [...nodesOf(parsed.ast)].flatMap((node) =>
		node.op === 'rcall' && node.args[0] === MATCHES ? [node.args] : [],
	);
	if (!calls.length) return parsed;

	const compile = await loadPatternCompiler();
	const literals = new Map<unknown, Pattern>();
	let runnable = source;
	for (const [, receiver, [argument]] of calls) {
		if (argument.op === 'value') literals.set(argument.args, compile(String(argument.args)));
		const at = runnable.indexOf(MATCHES, receiver.end);
		runnable = runnable.slice(0, at) + LINEAR_MATCHES + runnable.slice(at + MATCHES.length);
	}
	return cel
		.clone()
		.registerFunction(`string.${LINEAR_MATCHES}(string): bool`, (text: string, pattern: string) =>
			(literals.get(pattern) ?? compile(pattern)).test(text),
		)
		.parse(runnable);
}
