import * as z from 'zod';

// What each agent sends to a hook, and the replies that its documentation allows.

const text = z.string().min(1);
const nothing = z.strictObject({});
const reply = (fields) => z.strictObject(fields);
const specific = (event, fields) =>
	reply({ hookSpecificOutput: reply({ hookEventName: z.literal(event), ...fields }) });
const snakeCase = (cwd, hook_event_name, fields) => ({
	session_id: 's1',
	transcript_path: null,
	cwd,
	hook_event_name,
	...fields,
});
const claudeInputs = {
	before: (cwd, tool_name, tool_input) =>
		snakeCase(cwd, 'PreToolUse', { tool_name, tool_input, tool_use_id: 't1' }),
	after: (cwd, stdout) =>
		snakeCase(cwd, 'PostToolUse', {
			tool_name: 'Bash',
			tool_input: {},
			tool_response: { stdout, stderr: '', interrupted: false },
		}),
	prompt: (cwd, prompt) => snakeCase(cwd, 'UserPromptSubmit', { prompt }),
};
const cursorInput = (cwd, hook_event_name, fields) => ({
	conversation_id: 's1',
	cursor_version: '3',
	workspace_roots: [cwd],
	hook_event_name,
	...fields,
});
const codexBlock = z.union([nothing, reply({ decision: z.literal('block'), reason: text })]);
const geminiReply = z.union([
	nothing,
	reply({ decision: z.enum(['deny', 'ask']), reason: text, systemMessage: text.optional() }),
]);

export const AGENTS = {
	claude: {
		shell: 'Bash',
		input: claudeInputs,
		schema: {
			before: z.union([
				nothing,
				specific('PreToolUse', {
					permissionDecision: z.enum(['deny', 'ask']),
					permissionDecisionReason: text,
				}),
			]),
			after: z.union([
				nothing,
				specific('PostToolUse', {
					updatedToolOutput: reply({ stdout: text, stderr: z.string(), interrupted: z.boolean() }),
				}),
			]),
			prompt: z.union([
				nothing,
				specific('UserPromptSubmit', { suppressOriginalPrompt: z.literal(true) }).extend({
					decision: z.literal('block'),
					reason: text,
				}),
			]),
		},
	},
	codex: {
		shell: 'Bash',
		input: claudeInputs,
		schema: {
			before: z.union([
				nothing,
				specific('PreToolUse', {
					permissionDecision: z.literal('deny'),
					permissionDecisionReason: text,
				}),
			]),
			after: codexBlock,
			prompt: codexBlock,
		},
	},
	cursor: {
		shell: 'Shell',
		input: {
			before: (cwd, tool_name, tool_input) =>
				cursorInput(cwd, 'preToolUse', { tool_name, tool_input, cwd }),
			after: (cwd, output) =>
				cursorInput(cwd, 'postToolUse', {
					tool_name: 'Shell',
					tool_output: JSON.stringify({ output }),
				}),
			prompt: (cwd, prompt) => cursorInput(cwd, 'beforeSubmitPrompt', { prompt }),
		},
		schema: {
			before: z.union([
				reply({ permission: z.literal('allow') }),
				reply({ permission: z.literal('deny'), user_message: text, agent_message: text }),
			]),
			after: nothing,
			prompt: reply({ continue: z.boolean(), user_message: text.optional() }),
		},
	},
	gemini: {
		shell: 'run_shell_command',
		input: {
			before: (cwd, tool_name, tool_input) =>
				snakeCase(cwd, 'BeforeTool', { tool_name, tool_input }),
			after: (cwd, output) =>
				snakeCase(cwd, 'AfterTool', {
					tool_name: 'run_shell_command',
					tool_input: {},
					tool_response: { llmContent: output, returnDisplay: output },
				}),
			prompt: (cwd, prompt) => snakeCase(cwd, 'BeforeAgent', { prompt }),
		},
		schema: { before: geminiReply, after: geminiReply, prompt: geminiReply },
	},
	copilot: {
		shell: 'bash',
		input: {
			before: (cwd, toolName, args) => ({
				sessionId: 's1',
				timestamp: 1,
				cwd,
				toolName,
				toolArgs: JSON.stringify(args),
			}),
			after: (cwd, textResultForLlm) => ({
				sessionId: 's1',
				cwd,
				toolName: 'bash',
				toolArgs: {},
				toolResult: { resultType: 'success', textResultForLlm },
			}),
			prompt: (cwd, prompt) => ({ sessionId: 's1', cwd, prompt }),
		},
		schema: {
			before: z.union([
				nothing,
				reply({ permissionDecision: z.enum(['deny', 'ask']), permissionDecisionReason: text }),
			]),
			after: z.union([
				nothing,
				reply({
					modifiedResult: reply({ resultType: z.literal('success'), textResultForLlm: text }),
				}),
			]),
			prompt: nothing,
		},
	},
};

/** `pass`, `ask` or `deny`, in any agent's spelling. */
export function outcomeOf({
	hookSpecificOutput = {},
	permissionDecision,
	permission,
	decision,
	continue: goesOn,
}) {
	const spelled =
		hookSpecificOutput.permissionDecision ??
		permissionDecision ??
		permission ??
		decision ??
		(goesOn === false ? 'deny' : 'pass');
	return { allow: 'pass', block: 'deny' }[spelled] ?? spelled;
}
