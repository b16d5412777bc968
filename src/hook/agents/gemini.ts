import { isJsonObject, type JsonObject } from '../../common/json';
import { AGENT_TIMEOUT_SECONDS, asText, commandFor, type Adapter, type Phase } from '../adapter';
import { readSnakeCase } from './snake-case';

const PHASES: Record<string, Phase> = {
	BeforeTool: 'before',
	AfterTool: 'after',
	BeforeAgent: 'prompt',
};

const deny = (reason: string): JsonObject => ({ decision: 'deny', reason });

export const gemini: Adapter = {
	read(input) {
		const request = readSnakeCase(input, PHASES, true);
		if (request?.phase !== 'after' || !isJsonObject(request.content)) return request;
		// `returnDisplay` repeats the result for the user's screen.
		const { llmContent = request.content, error } = request.content;
		return { ...request, content: error ? { llmContent, error } : llmContent };
	},
	pass: () => ({}),
	ask: (reason) => ({ decision: 'ask', reason, systemMessage: reason }),
	deny: { before: deny, after: deny, prompt: deny },
	replaceResult: (masked) => deny(asText(masked)),
	settings: {
		files: { project: '.gemini/settings.json', user: '.gemini/settings.json' },
		events: Object.keys(PHASES),
		entry: (command) => ({
			hooks: [
				{
					type: 'command',
					name: 'a2a-firewall',
					command: commandFor(command),
					timeout: AGENT_TIMEOUT_SECONDS * 1000,
				},
			],
		}),
		nextStep: 'Start Gemini CLI again.',
	},
};
