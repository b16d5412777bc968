import * as z from 'zod';
import { anyJson, optionalText, type HookRequest, type Phase } from '../adapter';

const envelope = z.object({
	hook_event_name: z.string(),
	session_id: optionalText,
	cwd: optionalText,
});

/** Reads the input shape that Claude Code, Codex and Gemini CLI share. */
export function readSnakeCase(
	input: unknown,
	phases: Record<string, Phase>,
	canAsk: boolean,
): HookRequest | undefined {
	const { hook_event_name, session_id, cwd } = envelope.parse(input);
	if (!Object.hasOwn(phases, hook_event_name)) return undefined;
	const phase = phases[hook_event_name];
	const where = { phase, session: session_id ?? undefined, cwd: cwd ?? undefined };
	if (phase === 'prompt')
		return { ...where, content: z.object({ prompt: z.string() }).parse(input).prompt };

	const field = phase === 'before' ? 'tool_input' : 'tool_response';
	const call = z.object({ tool_name: z.string(), [field]: anyJson }).parse(input);
	return {
		...where,
		tool: call.tool_name as string,
		content: call[field],
		canAsk: canAsk && phase === 'before',
	};
}
