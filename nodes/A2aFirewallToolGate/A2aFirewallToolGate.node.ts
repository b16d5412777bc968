import type {
	IExecuteFunctions,
	INodeType,
	INodeTypeDescription,
	ISupplyDataFunctions,
	IWebhookResponseData,
	NodeOutput,
	SupplyData,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import { runEngineCall } from './engine-call';
import { gateProperties } from './properties';

export class A2aFirewallToolGate implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall Tool Gate',
		name: 'a2aFirewallToolGate',
		icon: { light: 'file:../../icons/gate.svg', dark: 'file:../../icons/gate.dark.svg' },
		group: ['transform'],
		version: 1,
		description: "Check each of an agent's tool calls before it runs, and each result after",
		defaults: { name: 'Tool Gate' },
		// eslint-disable-next-line n8n-nodes-base/node-class-description-inputs-wrong-regular-node -- a sub-node
		inputs: [{ type: 'ai_tool', displayName: 'Tools', required: true }],
		// eslint-disable-next-line n8n-nodes-base/node-class-description-outputs-wrong -- a sub-node
		outputs: ['ai_tool'],
		outputNames: ['Agent'],
		credentials: CREDENTIALS,
		webhooks: [
			{
				name: 'default',
				httpMethod: 'POST',
				responseMode: 'onReceived',
				path: '',
				isFullPath: true,
				restartWebhook: true,
			},
		],
		properties: gateProperties,
	};

	methods = CREDENTIAL_METHODS;

	async supplyData(this: ISupplyDataFunctions): Promise<SupplyData> {
		const { supplyGatedTools } = await import('./supply');
		return await supplyGatedTools(this);
	}

	async execute(this: IExecuteFunctions): Promise<NodeOutput> {
		return await runEngineCall(this);
	}

	/** Only wakes the execution. The decision is asked of the firewall, never read from the request. */
	async webhook(): Promise<IWebhookResponseData> {
		return { workflowData: [[{ json: { status: 'resumed' } }]] };
	}
}
