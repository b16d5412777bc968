import type {
	INodeType,
	INodeTypeDescription,
	ISupplyDataFunctions,
	SupplyData,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import { DEFAULT_WAIT_SECONDS, MASK_LEVELS, optionsOf, tokenScopeOption } from '../shared/options';

export class A2aFirewallModelGuard implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall Model Guard',
		name: 'a2aFirewallModelGuard',
		icon: { light: 'file:../../icons/model.svg', dark: 'file:../../icons/model.dark.svg' },
		group: ['transform'],
		version: 1,
		description: 'Keep secrets and personal data from a chat model, and check what it proposes',
		defaults: { name: 'Model Guard' },
		// eslint-disable-next-line n8n-nodes-base/node-class-description-inputs-wrong-regular-node -- a sub-node
		inputs: [
			{ type: 'ai_languageModel', displayName: 'Chat Model', required: true, maxConnections: 1 },
		],
		// eslint-disable-next-line n8n-nodes-base/node-class-description-outputs-wrong -- a sub-node
		outputs: ['ai_languageModel'],
		outputNames: ['Model'],
		credentials: CREDENTIALS,
		properties: [
			{
				displayName:
					'Connect your chat model to this guard, and the guard to the agent or chain. The model gets tokens in place of secrets and personal data such as emails and card numbers, and its reply gets the values back. To mask names and street addresses too, add the option Mask. A fallback model needs its own guard.',
				name: 'notice',
				type: 'notice',
				default: '',
			},
			optionsOf(
				{
					displayName: 'Mask',
					name: 'mask',
					type: 'options',
					options: MASK_LEVELS,
					default: 'structured',
					description: 'What becomes a token before the model reads it',
				},
				{
					displayName: 'Review Wait (Seconds)',
					name: 'waitSeconds',
					type: 'number',
					typeOptions: { minValue: 0 },
					default: DEFAULT_WAIT_SECONDS,
					description:
						'How long a held prompt or call waits for a person. It is then refused. A Tool Gate holds the calls of its own tools.',
				},
				tokenScopeOption,
			),
		],
	};

	methods = CREDENTIAL_METHODS;

	async supplyData(this: ISupplyDataFunctions): Promise<SupplyData> {
		const { supplyGuardedModel } = await import('./supply');
		return await supplyGuardedModel(this);
	}
}
