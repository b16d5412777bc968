import type {
	IExecuteFunctions,
	INodeExecutionData,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import { routeItems, ROUTING_PORTS } from '../shared/route';
import { inspect, inspectProperties } from './inspect';

export class A2aFirewallInspectResponse implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall Inspect Response',
		name: 'a2aFirewallInspectResponse',
		icon: { light: 'file:../../icons/inspect.svg', dark: 'file:../../icons/inspect.dark.svg' },
		group: ['transform'],
		version: 1,
		subtitle: '={{ $parameter.sourceName }}',
		description:
			'Catch prompt injection in mail, web pages and tool results, and clean them before an agent reads them',
		defaults: { name: 'Inspect Response' },
		...ROUTING_PORTS,
		credentials: CREDENTIALS,
		properties: inspectProperties,
	};

	methods = CREDENTIAL_METHODS;

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		return await routeItems(this, inspect);
	}
}
