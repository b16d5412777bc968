import type {
	IExecuteFunctions,
	INodeExecutionData,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import {
	optionsOf,
	reviewCallbackUrlOption,
	tokenScopeOption,
	attachVerdictOption,
} from '../shared/options';
import { savedValue } from '../shared/parameters';
import { routeItems, ROUTING_PORTS } from '../shared/route';
import { detokenize, purposeProperty } from './detokenize';
import { selectionProperties } from './selection';
import { tokenize, tokenizeOptions } from './tokenize';

export class A2aFirewallDlp implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall DLP',
		name: 'a2aFirewallDlp',
		icon: { light: 'file:../../icons/dlp.svg', dark: 'file:../../icons/dlp.dark.svg' },
		group: ['transform'],
		version: 1,
		subtitle: '={{ $parameter.operation }}',
		description:
			'Swap personal data and secrets for tokens before a model sees them, and swap them back afterwards',
		defaults: { name: 'DLP' },
		...ROUTING_PORTS,
		credentials: CREDENTIALS,
		properties: [
			{
				displayName: 'Operation',
				name: 'operation',
				type: 'options',
				noDataExpression: true,
				options: [
					{
						name: 'Tokenize',
						value: 'tokenize',
						action: 'Tokenize personal data and secrets',
						description: 'Replace personal data and secrets with tokens',
					},
					{
						name: 'Detokenize',
						value: 'detokenize',
						action: 'Restore tokenized values',
						description: 'Put the real values back in place of their tokens',
					},
				],
				default: 'tokenize',
			},
			purposeProperty,
			...selectionProperties,
			optionsOf(attachVerdictOption, reviewCallbackUrlOption, tokenScopeOption, ...tokenizeOptions),
		],
	};

	methods = CREDENTIAL_METHODS;

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		const restores = savedValue(this, 'operation') === 'detokenize';
		return await routeItems(this, restores ? detokenize : tokenize);
	}
}
