import type { INodeProperties } from 'n8n-workflow';
import { DEFAULT_WAIT_SECONDS, MASK_LEVELS, optionsOf, tokenScopeOption } from '../shared/options';

export const gateProperties: INodeProperties[] = [
	{
		displayName:
			'Connect your tools to this gate, and the gate to the Tool input of the agent. The policy decides which calls run. A call that needs approval pauses the execution: decide it with "a2a-firewall review" or in the dashboard.',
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
			hint: 'Only for AI Agent version 2, which cannot pause',
			description:
				'How long a held call waits where n8n cannot pause the execution, as in AI Agent version 2. It is then refused.',
		},
		tokenScopeOption,
	),
];
