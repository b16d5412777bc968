import type { Icon, ICredentialType, INodeProperties } from 'n8n-workflow';

const WITH_SERVER = { hide: { baseUrl: [''] } };

// eslint-disable-next-line n8n-nodes-base/cred-class-field-documentation-url-missing -- the docs have no public address
export class A2aFirewallApi implements ICredentialType {
	name = 'a2aFirewallApi';

	displayName = 'A2A Firewall API';

	icon: Icon = { light: 'file:../icons/firewall.svg', dark: 'file:../icons/firewall.dark.svg' };

	properties: INodeProperties[] = [
		{
			displayName:
				'Every field is optional: save this as it is, and the firewall runs inside n8n. Fill in the URL and key only to use a firewall server.',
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
			displayName: 'Agent ID',
			name: 'agentId',
			type: 'string',
			default: '',
			placeholder: 'e.g. support-bot',
			hint: 'Your name for these workflows, in the trail and in rules',
			description:
				'The name that these workflows have in the trail, in policy rules and on the kill switch. Leave empty for "n8n".',
		},
		{
			displayName: 'Policy',
			name: 'policy',
			type: 'string',
			typeOptions: { rows: 8 },
			default: '',
			placeholder:
				'e.g.\nrules:\n  - id: large-refund\n    when: tool == "refund_payment" && args.amount > 500\n    action: review\n    reason: Refunds above 500 need approval',
			hint: 'Your own rules, on top of the built-in ones. Leave empty with a server, which has its own.',
			description:
				'Optional, for the built-in firewall only. Your own rules in YAML; the built-in rules and the stored policy apply as well.',
		},
		{
			displayName: 'Workspace ID',
			name: 'workspaceId',
			type: 'string',
			default: '',
			description: 'Optional. A key of any other workspace is then refused.',
			displayOptions: WITH_SERVER,
		},
		{
			displayName: 'Signing Key',
			name: 'signingKey',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			description: 'Optional. An Ed25519 private key in hex, with which every request is signed.',
			displayOptions: WITH_SERVER,
		},
		{
			displayName: 'Pause Between Requests (Ms)',
			name: 'minIntervalMs',
			type: 'number',
			typeOptions: { minValue: 0 },
			default: 0,
			description: 'Paces requests to a server that takes one item at a time and limits the rate',
			displayOptions: WITH_SERVER,
		},
		{
			displayName: 'Ignore SSL Issues (Insecure)',
			name: 'allowUnauthorizedCerts',
			type: 'boolean',
			default: false,
			description: "Whether to connect even if the server's certificate cannot be verified",
			displayOptions: WITH_SERVER,
		},
	];
}
