import type { INodeProperties } from 'n8n-workflow';
import { DEFAULT_WAIT_SECONDS, MASK_LEVELS, optionsOf, tokenScopeOption } from '../shared/options';

export const gateProperties: INodeProperties[] = [
	{
		displayName:
			"Connect tools to this gate instead of the agent. The firewall's policy decides which calls run, which are refused and which wait for a person.",
		name: 'notice',
		type: 'notice',
		default: '',
	},
	optionsOf(
		{
			displayName: 'Mask in Results',
			name: 'mask',
			type: 'options',
			options: MASK_LEVELS,
			default: 'secrets',
			description:
				'What becomes a token before the model reads a result. A value that the agent knows as a token always stays one.',
		},
		{
			displayName: 'Review Wait Without Pause (Seconds)',
			name: 'waitSeconds',
			type: 'number',
			typeOptions: { minValue: 0 },
			default: DEFAULT_WAIT_SECONDS,
			description:
				'How long a held call waits where n8n cannot pause the execution, as in AI Agent version 2. It is then refused.',
		},
		tokenScopeOption,
	),
];
