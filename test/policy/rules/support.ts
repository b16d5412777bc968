import { readActions } from '../../../src/policy/actions';
import { matchActionRules } from '../../../src/policy/rules/action-rules';

export const HOME = '/srv/state/firewall';

export const bash = (command, cwd?) => ({ tool: 'Bash', args: { command }, cwd });
export const powershell = (command) => ({ tool: 'PowerShell', args: { command } });
export const sql = (query) => ({ tool: 'execute_sql', args: { query } });

/** The ids of the rules that a call breaks. */
export function rulesFor(call, options = {}) {
	const matches = matchActionRules(readActions(call, options), { protectedPaths: [HOME] });
	return matches.map(({ rule }) => rule.id);
}

/** One case for each line that is not blank; `⏎` stands for a line break within a case. */
export const lines = (text: TemplateStringsArray) =>
	text.raw[0]
		.split('\n')
		.map((line) =>
			line.trim().replaceAll('⏎', '\n').replaceAll('\\`', '`').replaceAll('\\${', '${'),
		)
		.filter(Boolean);
