import type { Severity } from '../verdict';

/** What policy, findings and docs know of a built-in rule. */
export interface RuleInfo {
	/** kebab-case; the name under `builtin:` in a policy. */
	id: string;
	category: string;
	severity: Severity;
	action: 'block' | 'review';
	/** What is wrong, and the safe way to do it. */
	reason: string;
}
