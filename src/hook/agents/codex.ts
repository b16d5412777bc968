import type { JsonObject } from '../../common/json';
import { AGENT_TIMEOUT_SECONDS, asText, commandFor, type Adapter } from '../adapter';
import { CLAUDE_PHASES, permission } from './claude';
import { readSnakeCase } from './snake-case';

const block = (reason: string): JsonObject => ({ decision: 'block', reason });

/** Codex runs the call after an `ask`, or a reply with any field that it does not know. */
export const codex: Adapter = {
	read: (input) => readSnakeCase(input, CLAUDE_PHASES, false),
	pass: () => ({}),
	deny: { before: (reason) => permission('deny', reason), after: block, prompt: block },
	replaceResult: (masked) => block(asText(masked)),
	settings: {
		files: { project: '.codex/hooks.json', user: '.codex/hooks.json' },
		userFolderVariable: 'CODEX_HOME',
		events: Object.keys(CLAUDE_PHASES),
		entry: (command) => ({
			hooks: [{ type: 'command', command: commandFor(command), timeout: AGENT_TIMEOUT_SECONDS }],
		}),
		nextStep: 'Open /hooks in Codex and trust the new hooks: until then it skips them.',
	},
};
