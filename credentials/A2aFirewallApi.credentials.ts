import type { Icon, ICredentialType, INodeProperties } from 'n8n-workflow';

// eslint-disable-next-line n8n-nodes-base/cred-class-field-documentation-url-missing -- the docs have no public address
export class A2aFirewallApi implements ICredentialType {
	name = 'a2aFirewallApi';

	displayName = 'A2A Firewall API';

	icon: Icon = { light: 'file:../icons/firewall.svg', dark: 'file:../icons/firewall.dark.svg' };

	properties: INodeProperties[] = [
		{
			displayName:
				'Nothing to fill in: save this as it is, and the firewall runs inside n8n. Add a URL and a key only to use a firewall server.',
			name: 'builtInNotice',
			type: 'notice',
			default: '',
		},
		{
			displayName: 'Firewall URL',
			name: 'baseUrl',
			type: 'string',
			default: '',
			placeholder: 'e.g. http://firewall:8000',
			description: 'The address of your firewall server. Leave empty for the built-in firewall.',
		},
		{
			displayName: 'API Key',
			name: 'apiKey',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			description:
				'For a server only. An agent key can judge and tokenize; Detokenize and the Review node need a workspace key.',
		},
		{
			displayName: 'Workspace ID',
			name: 'workspaceId',
			type: 'string',
			default: '',
			description: 'Optional, for a server only. A key of any other workspace is then refused.',
		},
		{
			displayName: 'Agent ID',
			name: 'agentId',
			type: 'string',
			default: '',
			placeholder: 'e.g. support-bot',
			description:
				'The name that these workflows have in the trail, in policy rules and on the kill switch. Leave empty for "n8n".',
		},
		{
			displayName: 'Signing Key',
			name: 'signingKey',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			description:
				'Optional, for a server only. An Ed25519 private key in hex, with which every request is signed.',
		},
		{
			displayName: 'Pause Between Requests (Ms)',
			name: 'minIntervalMs',
			type: 'number',
			typeOptions: { minValue: 0 },
			default: 0,
			description: 'Paces requests to a server that takes one item at a time and limits the rate',
			displayOptions: { hide: { baseUrl: [''] } },
		},
		{
			displayName: 'Ignore SSL Issues (Insecure)',
			name: 'allowUnauthorizedCerts',
			type: 'boolean',
			default: false,
			description: "Whether to connect even if the server's certificate cannot be verified",
		},
		{
			displayName: 'Policy',
			name: 'policy',
			type: 'string',
			typeOptions: { rows: 8 },
			default: '',
			placeholder:
				'e.g.\nrules:\n  - id: large-refund\n    when: tool == "refund_payment" && args.amount > 500\n    action: review\n    reason: Refunds above 500 need approval',
			description:
				'Optional, for the built-in firewall only. Your own rules in YAML; the built-in rules and the stored policy apply as well.',
		},
	];
}
