import type { INode } from 'n8n-workflow';
import { node } from './workflow';

/** One of n8n's AI nodes, such as `agent` or `toolCode`. */
export function aiNode(
	name: string,
	type: string,
	version: number,
	parameters: object = {},
	settings: Partial<INode> = {},
): INode {
	return node(name, `@n8n/n8n-nodes-langchain.${type}`, version, parameters, settings);
}

/** An agent whose prompt is the item's `task`. */
export function agent(version: number, options: object = {}): INode {
	return aiNode('Agent', 'agent', version, {
		promptType: 'define',
		text: '={{ $json.task }}',
		options,
	});
}

/** Deploy it with an `openAiApi` credential whose `url` is the mock's. Agent 2 refuses Responses. */
export function openAiModel(agentVersion: number, name = 'Model'): INode {
	const parameters = {
		model: { __rl: true, mode: 'id', value: 'gpt-mock' },
		responsesApiEnabled: agentVersion >= 3,
		options: { maxRetries: 0 },
	};
	return aiNode(name, 'lmChatOpenAi', 1.3, parameters, {
		credentials: { openAiApi: { id: null, name: 'Mock' } },
	});
}

/** Posts its arguments to `origin/name`. Each has a `$fromAI` type, or an expression of its own. */
export function httpTool(origin: string, name: string, args: Record<string, string>): INode {
	const parameters = Object.entries(args).map(([key, type]) => ({
		name: key,
		value: type.startsWith('=') ? type : `={{ $fromAI('${key}', 'The ${key}', '${type}') }}`,
	}));
	return node(name, 'httpRequestTool', 4.3, {
		toolDescription: `Does ${name}`,
		method: 'POST',
		url: `${origin}/${name}`,
		sendBody: true,
		bodyParameters: { parameters },
	});
}
