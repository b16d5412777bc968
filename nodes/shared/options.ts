import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';

/** How long a held call waits where n8n cannot pause. */
export const DEFAULT_WAIT_SECONDS = 120;

export const MASK_LEVELS: INodePropertyOptions[] = [
	{ name: 'Secrets', value: 'secrets', description: 'API keys, passwords and the like' },
	{
		name: 'Secrets and Structured Personal Data',
		value: 'structured',
		description: 'Also mail addresses, phone, card and account numbers',
	},
	{
		name: 'Secrets and All Personal Data',
		value: 'all',
		description: 'Also names and street addresses',
	},
];

export const attachVerdictOption: INodeProperties = {
	displayName: 'Attach Verdict',
	name: 'attachVerdict',
	type: 'boolean',
	default: true,
	description:
		'Whether to add the decision and its reason to each item, as "_a2aFirewall". An item that could not be judged always gets it.',
};

export const onErrorOption: INodeProperties = {
	displayName: 'If the Server Is Unreachable',
	name: 'onError',
	type: 'options',
	options: [
		{ name: 'Block', value: 'closed', description: 'Nothing passes unchecked (fail closed)' },
		{
			name: 'Allow Unchecked',
			value: 'open',
			description: 'Items pass as they came, neither judged nor masked (fail open)',
		},
	],
	default: 'closed',
	description:
		'What to do while a firewall server is down. Every other failure, such as a wrong key, always blocks.',
};

export const reviewCallbackUrlOption: INodeProperties = {
	displayName: 'Review Callback URL',
	name: 'reviewCallbackUrl',
	type: 'string',
	default: '',
	placeholder: 'e.g. {{ $execution.resumeUrl }}',
	hint: 'Not needed if the Review output leads to a Wait node',
	description:
		'Called once all held items are decided. Leave empty if Review leads to a Wait node (On Webhook Call): its URL is used.',
};

export const tokenScopeOption: INodeProperties = {
	displayName: 'Token Scope',
	name: 'tokenScope',
	// eslint-disable-next-line n8n-nodes-base/node-param-type-options-password-missing -- a name, not a secret
	type: 'string',
	default: '',
	placeholder: 'e.g. ticket-4711',
	hint: 'Needed only to restore tokens in another workflow or a later execution',
	description:
		'Tokens are restored only in the scope that made them. Leave empty to use the item\'s "sessionId", or else this execution. Name the same scope in two workflows to share tokens.',
};

/** The Options collection, in the alphabetical order that n8n's nodes keep. */
export function optionsOf(...options: INodeProperties[]): INodeProperties {
	return {
		displayName: 'Options',
		name: 'options',
		type: 'collection',
		placeholder: 'Add option',
		default: {},
		options: options.sort((a, b) => a.displayName.localeCompare(b.displayName)),
	};
}
