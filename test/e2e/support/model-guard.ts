import type { INode } from 'n8n-workflow';
import { aiNode } from './agent';
import { firewallNode, type Link } from './workflow';

export function modelGuard(options: object = {}, name = 'Guard'): INode {
	return firewallNode(name, 'a2aFirewallModelGuard', { options });
}

/** Deploy it with an `anthropicApi` credential whose `url` is the mock's. */
export function anthropicModel(name = 'Model'): INode {
	const parameters = { model: { __rl: true, mode: 'id', value: 'claude-mock' }, options: {} };
	return aiNode(name, 'lmChatAnthropic', 1.3, parameters, {
		credentials: { anthropicApi: { id: null, name: 'Mock' } },
	});
}

/** Joins models, guards and agents, each to the next. */
export function modelLinks(...names: string[]): Link[] {
	return names.slice(1).map((name, index) => [names[index], name, 'ai_languageModel']);
}
