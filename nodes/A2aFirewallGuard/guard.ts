import { jsonParse, type INodeProperties } from 'n8n-workflow';
import { kindOfTask } from '../../src/policy/event';
import { asContent } from '../shared/items';
import {
	attachVerdictOption,
	onErrorOption,
	optionsOf,
	reviewCallbackUrlOption,
} from '../shared/options';
import { badParameter, contentReader, textReader } from '../shared/parameters';
import type { Routing } from '../shared/route';
import { callerRulesReader, conditionProperties } from './conditions';

export const guardProperties: INodeProperties[] = [
	{
		displayName: 'Task Type',
		name: 'taskType',
		type: 'options',
		options: [
			{
				name: 'Workflow Step',
				value: 'workflow_step',
				description: 'Judged both as a prompt and as a tool call. Choose this if unsure.',
			},
			{
				name: 'Prompt',
				value: 'llm_call',
				description: 'Text on its way to a model: looks for prompt injection and secrets',
			},
			{
				name: 'Tool Call',
				value: 'tool_call',
				description: 'An action about to run: looks at commands, SQL, files and URLs',
			},
		],
		default: 'workflow_step',
		hint: 'The built-in rules and your policy always apply. All fields below are optional.',
		description: 'What the next node is about to do with the item',
	},
	{
		displayName: 'Receiver',
		name: 'receiverAgentId',
		type: 'string',
		default: '',
		placeholder: 'e.g. refund_payment',
		hint: 'Your name for the tool, model or agent that gets the item',
		description: 'Reviewers see it, and policy rules know it as "tool"',
	},
	{
		displayName: 'Payload',
		name: 'payload',
		type: 'string',
		typeOptions: { rows: 2 },
		default: '',
		hint: 'Leave empty to judge the whole item',
		description: 'The text or JSON to judge. The item itself goes on unchanged.',
	},
	...conditionProperties,
	optionsOf(
		attachVerdictOption,
		onErrorOption,
		reviewCallbackUrlOption,
		{
			displayName: 'Root Task ID',
			name: 'rootTaskId',
			type: 'string',
			default: '',
			placeholder: 'e.g. ticket-4711',
			hint: 'The session in the trail',
			description:
				'Groups verdicts as one session in the trail. Leave empty to group by chat or execution.',
		},
		{
			displayName: 'Sender',
			name: 'senderAgentId',
			type: 'string',
			default: '',
			placeholder: 'e.g. support-bot',
			hint: 'The agent in the trail',
			description: "The agent that asks. Leave empty to use the credential's Agent ID.",
		},
	),
];

export const guard: Routing = {
	surface: 'guard',
	questions(context) {
		const taskType = textReader(context, 'taskType', 'Task Type');
		const receiver = textReader(context, 'receiverAgentId', 'Receiver');
		const payload = contentReader(context, 'payload', 'Payload');
		const sender = textReader(context, 'options.senderAgentId', 'Sender');
		const rootTaskId = textReader(context, 'options.rootTaskId', 'Root Task ID');
		const callerRules = callerRulesReader(context);

		return (json, index) => {
			const task = taskType(index);
			const event = {
				kind: kindOfTask(task),
				taskType: task,
				...asContent(payload ? parsed(payload(index)) : json),
				tool: receiver(index),
				agent: sender(index),
				session: rootTaskId(index),
				callerRules: callerRules(index),
			};
			// The node's own conditions hold even while the server is down.
			return { event, unchecked: event.callerRules ? undefined : () => json };
		};
	},
};

/** JSON text is judged as the arguments that it spells; any other text, as text. */
function parsed(payload: unknown): unknown {
	if (typeof payload !== 'string' || !/^\s*[{[]/.test(payload)) return payload;
	const value = jsonParse<unknown>(payload.trim(), { fallbackValue: payload });
	if (value !== payload && countQuotes(JSON.stringify(value)) !== countQuotes(payload)) {
		throw badParameter(
			'The JSON in "Payload" repeats a key, so it can be read in two ways. Keep each key once.',
		);
	}
	return value;
}

function countQuotes(json: string): number {
	return json.replace(/\\.|[^"\\]+/g, '').length;
}
