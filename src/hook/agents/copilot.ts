import * as z from 'zod';
import { isJsonObject, type JsonObject } from '../../common/json';
import {
	AGENT_TIMEOUT_SECONDS,
	anyJson,
	asText,
	optionalText,
	unwrapped,
	type Adapter,
} from '../adapter';
import { CLAUDE_PHASES } from './claude';
import { readSnakeCase } from './snake-case';

const permission = (permissionDecision: string, permissionDecisionReason: string): JsonObject => ({
	permissionDecision,
	permissionDecisionReason,
});
const result = (textResultForLlm: string): JsonObject => ({
	modifiedResult: { resultType: 'success', textResultForLlm },
});

export const copilot: Adapter = {
	read(input) {
		const has = (name: string): boolean => isJsonObject(input) && name in input;
		// Events registered under Claude Code's names arrive in its shape. Copilot's own name no event.
		if (has('hook_event_name')) return readSnakeCase(input, CLAUDE_PHASES, true);
		const { sessionId, cwd } = z
			.object({ sessionId: optionalText, cwd: optionalText })
			.parse(input);
		const where = { session: sessionId ?? undefined, cwd: cwd ?? undefined };
		if (has('prompt') && !has('toolName'))
			return {
				...where,
				phase: 'prompt',
				content: z.object({ prompt: z.string() }).parse(input).prompt,
			};
		if (has('toolResult')) {
			const { toolName, toolResult } = z
				.object({ toolName: z.string(), toolResult: z.object({ textResultForLlm: z.string() }) })
				.parse(input);
			return { ...where, phase: 'after', tool: toolName, content: toolResult.textResultForLlm };
		}
		const { toolName, toolArgs } = z
			.object({ toolName: z.string(), toolArgs: anyJson })
			.parse(input);
		return {
			...where,
			phase: 'before',
			tool: toolName,
			content: unwrapped(toolArgs),
			canAsk: true,
		};
	},
	pass: () => ({}),
	ask: (reason) => permission('ask', reason),
	deny: { before: (reason) => permission('deny', reason), after: result },
	replaceResult: (masked) => result(asText(masked)),
	settings: {
		files: { project: '.github/hooks/a2a-firewall.json', user: '.copilot/hooks/a2a-firewall.json' },
		events: ['preToolUse', 'postToolUse', 'userPromptSubmitted'],
		required: { version: 1 },
		entry: ({ posix, powershell }) => ({
			type: 'command',
			bash: posix,
			powershell,
			timeoutSec: AGENT_TIMEOUT_SECONDS,
		}),
		nextStep: 'Start Copilot CLI again.',
	},
};
