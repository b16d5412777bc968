import { ACTION_RULES } from './action-rules';
import { CONTENT_RULES } from './content';

export const BUILTIN_RULE_IDS: ReadonlySet<string> = new Set(
	[...CONTENT_RULES, ...ACTION_RULES].map(({ id }) => id),
);
