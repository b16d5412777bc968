import * as z from 'zod';
import type { JsonObject } from '../../common/json';
import {
	AGENT_TIMEOUT_SECONDS,
	anyJson,
	commandFor,
	optionalText,
	unwrapped,
	type Adapter,
	type HookRequest,
} from '../adapter';

const permission = (decision: string, reason: string): JsonObject => ({
	permission: decision,
	user_message: reason,
	agent_message: reason,
});

export const cursor: Adapter = {
	read(input): HookRequest | undefined {
		const field = <Value>(name: string, schema: z.ZodType<Value>): Value =>
			z.object({ [name]: schema }).parse(input)[name] as Value;
		const text = (name: string): string => field(name, z.string());
		const event = text('hook_event_name');
		const where = {
			session: field('conversation_id', optionalText) ?? undefined,
			cwd:
				field('cwd', optionalText) ||
				field('workspace_roots', z.optional(z.array(z.string())))?.[0],
		};
		switch (event) {
			case 'preToolUse':
			case 'beforeMCPExecution':
				// Cursor does not enforce `ask` on preToolUse.
				return {
					...where,
					phase: 'before',
					tool: text('tool_name'),
					content: unwrapped(field('tool_input', anyJson)),
					canAsk: event !== 'preToolUse',
				};
			case 'beforeShellExecution':
				return {
					...where,
					phase: 'before',
					tool: 'Shell',
					content: { command: text('command') },
					canAsk: true,
				};
			case 'beforeReadFile':
				return {
					...where,
					phase: 'before',
					tool: 'Read',
					content: { file_path: text('file_path') },
				};
			case 'postToolUse':
				return {
					...where,
					phase: 'after',
					tool: text('tool_name'),
					content: unwrapped(field('tool_output', anyJson)),
				};
			case 'beforeSubmitPrompt':
				return { ...where, phase: 'prompt', content: text('prompt') };
			default:
				return undefined;
		}
	},
	// Cursor counts a reply without a decision as a failure.
	pass: (phase): JsonObject =>
		phase === 'before' ? { permission: 'allow' } : phase === 'prompt' ? { continue: true } : {},
	ask: (reason) => permission('ask', reason),
	deny: {
		before: (reason) => permission('deny', reason),
		prompt: (reason) => ({ continue: false, user_message: reason }),
	},
	settings: {
		files: { project: '.cursor/hooks.json', user: '.cursor/hooks.json' },
		events: ['preToolUse', 'postToolUse', 'beforeSubmitPrompt'],
		required: { version: 1 },
		entry: (command) => ({
			command: commandFor(command),
			timeout: AGENT_TIMEOUT_SECONDS,
			failClosed: true,
		}),
		nextStep: 'Start Cursor again.',
	},
};
