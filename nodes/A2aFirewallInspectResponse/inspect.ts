import type { INodeProperties } from 'n8n-workflow';
import type { Json, JsonObject } from '../../src/common/json';
import type { EventKind, MaskRequest } from '../../src/policy/event';
import { asContent, contentOf, expectItem, withField } from '../shared/items';
import {
	attachVerdictOption,
	onErrorOption,
	optionsOf,
	reviewCallbackUrlOption,
	tokenScopeOption,
} from '../shared/options';
import { contentReader, textReader, valueReader } from '../shared/parameters';
import type { Routing } from '../shared/route';

export const inspectProperties: INodeProperties[] = [
	{
		displayName: 'Source Type',
		name: 'sourceType',
		type: 'options',
		options: [
			{ name: 'Database Result', value: 'database_result' },
			{ name: 'Model Output', value: 'llm_completion' },
			{ name: 'Retrieved Document', value: 'retrieved_chunk' },
			{ name: 'Tool Result or Message', value: 'tool_result' },
			{ name: 'Web Content', value: 'web_content' },
		],
		default: 'tool_result',
		description: 'Where the content comes from',
	},
	{
		displayName: 'Source Name',
		name: 'sourceName',
		type: 'string',
		default: '',
		placeholder: 'e.g. support_inbox',
		hint: 'Optional. Your name for the source, for reviewers and the trail.',
		description: 'Policy rules know it as "tool"',
	},
	{
		displayName: 'Content',
		name: 'content',
		type: 'string',
		typeOptions: { rows: 2 },
		default: '',
		hint: 'Leave empty to inspect the whole item, and clean it in place',
		description:
			'The text to inspect. Its cleaned form goes to "sanitizedContent", and the rest of the item is cleaned as well.',
	},
	optionsOf(
		attachVerdictOption,
		onErrorOption,
		reviewCallbackUrlOption,
		tokenScopeOption,
		{
			displayName: 'Mask Personal Data',
			name: 'redactPii',
			type: 'boolean',
			default: true,
			description:
				'Whether to turn emails, phone numbers, cards and the like into tokens that Detokenize can restore. Secrets always become tokens.',
		},
		{
			displayName: 'Sanitized Field',
			name: 'sanitizedField',
			type: 'string',
			default: 'sanitizedContent',
			description: 'The field that gets the cleaned content, as text',
		},
	),
];

const MASK_ALL: MaskRequest = { types: 'structured', stripHidden: true };
const MASK_SECRETS: MaskRequest = { types: 'secrets', stripHidden: true };

export const inspect: Routing = {
	surface: 'inspect',
	masks: true,
	questions(context) {
		const sourceType = textReader(context, 'sourceType', 'Source Type');
		const sourceName = textReader(context, 'sourceName', 'Source Name');
		const readContent = contentReader(context, 'content', 'Content');
		const redactPii = valueReader(context, 'options.redactPii', 'Mask Personal Data');
		const sanitizedField = textReader(context, 'options.sanitizedField', 'Sanitized Field');

		return (json, index) => {
			const source = sourceType(index);
			const kind: EventKind = source === 'llm_completion' ? 'model_output' : 'tool_result';
			const tool = sourceName(index) ?? source;
			const mask = redactPii(index) === false ? MASK_SECRETS : MASK_ALL;

			if (!readContent) {
				const field = sanitizedField(index);
				return {
					event: { kind, tool, mask, args: json },
					rewrite: ({ args }) => withText(expectItem(args), field, args),
					unchecked: () => withText(json, field, json),
				};
			}
			const content = readContent(index);
			const field = sanitizedField(index) ?? 'sanitizedContent';
			return {
				event: { kind, tool, mask, ...asContent(content), carried: json },
				rewrite: (verdict) => withText(expectItem(verdict.carried), field, contentOf(verdict)),
				unchecked: () => withText(json, field, content as Json),
			};
		};
	},
};

function withText(json: JsonObject, field: string | undefined, content?: Json): JsonObject {
	if (field === undefined) return json;
	return withField(json, field, typeof content === 'string' ? content : JSON.stringify(content));
}
