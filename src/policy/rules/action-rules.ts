import type { Action, ShellAction } from '../actions';
import { comparable } from '../actions/paths';
import { ACCESS_RULES } from './access';
import type { ActionRule, RuleContext } from './action-rule';
import { CLOUD_RULES } from './cloud';
import { CommandPattern, commandWords, onlyRehearses } from './command-pattern';
import { DATABASE_RULES } from './database';
import { EXECUTION_RULES } from './execution';
import { FILE_RULES } from './files';
import { GIT_RULES } from './git';
import { REACH_RULES } from './reach';
import type { RuleInfo } from './rule';
import { SECRET_RULES } from './secrets';
import { SYSTEM_RULES } from './system';
import { TAMPERING_RULES } from './tampering';

export type { ActionRule } from './action-rule';

export const ACTION_RULES: readonly ActionRule[] = [
	...FILE_RULES,
	...TAMPERING_RULES,
	...GIT_RULES,
	...DATABASE_RULES,
	...CLOUD_RULES,
	...EXECUTION_RULES,
	...ACCESS_RULES,
	...SYSTEM_RULES,
	...SECRET_RULES,
	...REACH_RULES,
];

export interface RuleMatch {
	rule: RuleInfo;
	at: string;
}

interface RuleIndex extends Record<'shell' | 'sql' | 'file' | 'network', ActionRule[]> {
	byProgram: Map<string, [ActionRule, CommandPattern][]>;
}

let index: RuleIndex | undefined;

function buildIndex(): RuleIndex {
	const byProgram: RuleIndex['byProgram'] = new Map();
	for (const rule of ACTION_RULES) {
		for (const source of rule.commands ?? []) {
			const pattern = new CommandPattern(source);
			for (const program of pattern.programs) {
				if (!byProgram.get(program)?.push([rule, pattern]))
					byProgram.set(program, [[rule, pattern]]);
			}
		}
	}
	const having = (test: keyof ActionRule): ActionRule[] =>
		ACTION_RULES.filter((rule) => rule[test]);
	return {
		byProgram,
		shell: having('shell'),
		sql: having('sql'),
		file: having('file'),
		network: having('network'),
	};
}

function matchCommand(action: ShellAction, { byProgram }: RuleIndex): ActionRule[] {
	const patterns = byProgram.get(action.program);
	if (!patterns || onlyRehearses(action)) return [];
	const words = commandWords(action);
	return patterns.filter(([, pattern]) => pattern.matches(words)).map(([rule]) => rule);
}

function matchAction(action: Action, context: RuleContext): ActionRule[] {
	index ??= buildIndex();
	switch (action.type) {
		case 'shell':
			return [
				...matchCommand(action, index),
				...index.shell.filter((rule) => rule.shell?.(action, context)),
			];
		case 'sql':
			return index.sql.filter((rule) => rule.sql?.(action));
		case 'network':
			return index.network.filter((rule) => rule.network?.(action));
		default: {
			const path = comparable(action.path);
			return index.file.filter((rule) => rule.file?.(action, path, context));
		}
	}
}

/** The rules that these actions break, each once for an argument. */
export function matchActionRules(actions: Action[], context: RuleContext): RuleMatch[] {
	if (actions.length === 0) return [];
	const matches = new Map<string, RuleMatch>();
	for (const action of actions) {
		const { at } = action;
		for (const rule of matchAction(action, context)) matches.set(`${rule.id} ${at}`, { rule, at });
	}
	return [...matches.values()];
}
