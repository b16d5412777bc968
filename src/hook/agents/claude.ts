import { isJsonObject, type Json, type JsonObject } from '../../common/json';
import { AGENT_TIMEOUT_SECONDS, type Adapter, type Phase } from '../adapter';
import { readSnakeCase } from './snake-case';

export const CLAUDE_PHASES: Record<string, Phase> = {
	PreToolUse: 'before',
	PostToolUse: 'after',
	UserPromptSubmit: 'prompt',
};

export function permission(
	permissionDecision: 'deny' | 'ask',
	permissionDecisionReason: string,
): JsonObject {
	return {
		hookSpecificOutput: {
			hookEventName: 'PreToolUse',
			permissionDecision,
			permissionDecisionReason,
		},
	};
}

const output = (updatedToolOutput: Json): JsonObject => ({
	hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput },
});

export const claude: Adapter = {
	read: (input) => readSnakeCase(input, CLAUDE_PHASES, true),
	pass: () => ({}),
	ask: (reason) => permission('ask', reason),
	deny: {
		before: (reason) => permission('deny', reason),
		after: (reason, request) =>
			output(
				!request || request.tool?.startsWith('mcp__')
					? [{ type: 'text', text: reason }]
					: emptied(request.content, reason),
			),
		// The prompt may be blocked for a secret, which the message should not repeat.
		prompt: (reason) => ({
			decision: 'block',
			reason,
			hookSpecificOutput: { hookEventName: 'UserPromptSubmit', suppressOriginalPrompt: true },
		}),
	},
	replaceResult: output,
	settings: {
		files: { project: '.claude/settings.json', user: '.claude/settings.json' },
		userFolderVariable: 'CLAUDE_CONFIG_DIR',
		events: Object.keys(CLAUDE_PHASES),
		// Claude Code runs hooks through bash on Windows too.
		entry: ({ posix }) => ({
			hooks: [
				{ type: 'command', command: posix, timeout: AGENT_TIMEOUT_SECONDS, onFailure: 'block' },
			],
		}),
		nextStep: 'Start Claude Code again.',
	},
};

/** A built-in tool's result must keep its shape. Its longest text becomes the notice, and the others go. */
function emptied(result: Json, notice: string): Json {
	let longest = '';
	JSON.stringify(result, (key, value: unknown) => {
		if (typeof value === 'string' && !isTag(key, value) && value.length > longest.length)
			longest = value;
		return value;
	});
	const empty = (value: Json, key: string): Json => {
		if (typeof value === 'string')
			return isTag(key, value) ? value : value === longest ? notice : '';
		if (Array.isArray(value)) return value.map((item) => empty(item, key));
		return isJsonObject(value)
			? Object.fromEntries(Object.entries(value).map(([name, field]) => [name, empty(field, name)]))
			: value;
	};
	return empty(result, '');
}

function isTag(key: string, value: string): boolean {
	return /^(?:type|mode|status)$/.test(key) && /^[\w/-]{1,32}$/.test(value);
}
