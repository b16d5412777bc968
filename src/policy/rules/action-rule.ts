import type { FileAction, NetworkAction, ShellAction, SqlAction, ToolCall } from '../actions';
import type { RuleInfo } from './rule';

export interface RuleContext {
	/** The firewall's home folder. */
	protectedPaths: readonly string[];
}

/** A shell command (SQL, for a rule that only reads SQL), or a whole tool call. */
export type Example = string | ToolCall;

export interface ActionRule extends RuleInfo {
	/** Command lines that match: see `command-pattern.ts`. */
	commands?: readonly string[];
	shell?: (action: ShellAction, context: RuleContext) => boolean;
	sql?: (action: SqlAction) => boolean;
	/** `path` is the action's path in lower case, with any user's home as `~`. */
	file?: (action: FileAction, path: string, context: RuleContext) => boolean;
	network?: (action: NetworkAction) => boolean;
	catches: readonly Example[];
	passes: readonly Example[];
}

type RuleSpec = Omit<ActionRule, 'category' | 'severity'> & Partial<Pick<ActionRule, 'severity'>>;

export function rulesOf(category: string, specs: RuleSpec[]): ActionRule[] {
	return specs.map((spec) => ({
		category,
		severity: spec.action === 'block' ? 'critical' : 'medium',
		...spec,
	}));
}

/** A pattern is compiled when it is first tried, which most commands need not pay for. */
export function codeHas(code: string | undefined, pattern: RegExp): boolean {
	return code !== undefined && pattern.test(code);
}
