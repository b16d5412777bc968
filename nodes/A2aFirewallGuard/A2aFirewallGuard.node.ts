import type {
	IExecuteFunctions,
	INodeExecutionData,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import { routeItems, ROUTING_PORTS } from '../shared/route';
import { guard, guardProperties } from './guard';

export class A2aFirewallGuard implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall Guard',
		name: 'a2aFirewallGuard',
		icon: { light: 'file:../../icons/guard.svg', dark: 'file:../../icons/guard.dark.svg' },
		group: ['transform'],
		version: 1,
		subtitle: '={{ $parameter.receiverAgentId }}',
		description:
			'Check a prompt, tool call or step before it runs: allow it, block it or ask a person',
		defaults: { name: 'Guard' },
		...ROUTING_PORTS,
		credentials: CREDENTIALS,
		parameterPane: 'wide',
		properties: guardProperties,
	};

	methods = CREDENTIAL_METHODS;

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		return await routeItems(this, guard);
	}
}
