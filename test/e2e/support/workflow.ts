import { randomUUID } from 'node:crypto';
import type { IConnections, INode, NodeConnectionType } from 'n8n-workflow';
import { PACKAGE_NAME } from '../../../scripts/n8n/community-package';
import type { WorkflowJson } from '../../../scripts/n8n/examples';

export const FIREWALL_CREDENTIAL = 'a2aFirewallApi';

/** `type` is a full type name, or a short one for n8n's base nodes. */
export function node(
	name: string,
	type: string,
	typeVersion: number,
	parameters: object = {},
	settings: Partial<INode> = {},
): INode {
	return {
		id: randomUUID(),
		name,
		type: type.includes('.') ? type : `n8n-nodes-base.${type}`,
		typeVersion,
		position: [0, 0],
		parameters: parameters as INode['parameters'],
		...settings,
	};
}

/** One of our nodes, such as `a2aFirewallGuard`. Deploying it fills in the credential. */
export function firewallNode(
	name: string,
	type: string,
	parameters: object = {},
	settings: Partial<INode> = {},
): INode {
	const credentials = { [FIREWALL_CREDENTIAL]: { id: null, name: 'A2A Firewall' } };
	return node(name, `${PACKAGE_NAME}.${type}`, 1, parameters, { credentials, ...settings });
}

/** Takes a POST and answers at once. */
export function webhook(parameters: object = {}): INode {
	return node('Webhook', 'webhook', 2.1, { httpMethod: 'POST', ...parameters });
}

/** Makes one item of each element of the request's `items`. */
export function splitItems(): INode {
	return node('Items', 'splitOut', 1, { fieldToSplitOut: 'body.items' });
}

/** From, to, and the output's index or a connection type such as `ai_tool`. */
export type Link = [from: string, to: string, by?: number | NodeConnectionType];

/** Without `links`, the nodes are joined in a row by their first outputs. */
export function workflow(
	nodes: INode[],
	links: Link[] = nodes.slice(1).map(({ name }, index) => [nodes[index].name, name]),
): WorkflowJson {
	const connections: IConnections = {};
	for (const [from, to, by = 0] of links) {
		const [type, output] = typeof by === 'number' ? (['main', by] as const) : [by, 0];
		const outputs = ((connections[from] ??= {})[type] ??= []);
		while (outputs.length <= output) outputs.push([]);
		outputs[output]!.push({ node: to, type, index: 0 });
	}
	return { nodes, connections };
}
