import type { IExecuteFunctions, INodeProperties } from 'n8n-workflow';
import type { JsonObject } from '../../src/common/json';
import type { FirewallEvent } from '../../src/policy/event';
import { asContent, type Placement } from '../shared/items';
import { badParameter, contentReader, listReader, textReader } from '../shared/parameters';

export const selectionProperties: INodeProperties[] = [
	{
		displayName: 'Text',
		name: 'text',
		type: 'string',
		typeOptions: { rows: 2 },
		default: '',
		hint: 'Leave empty to work on the whole item, in place. If set, other fields pass unchanged.',
		description:
			'One text to work on. The result goes to the Output Field, and the rest of the item is not looked at.',
	},
	{
		displayName: 'Output Field',
		name: 'outputField',
		type: 'string',
		default: 'text',
		// Never hidden: the editor takes an expression in Text for empty until it has input data.
		hint: 'Gets the result of Text. Not used while Text is empty.',
		description:
			'The field that gets the result. While this is "text", Tokenize also replaces the field that Text names.',
	},
	{
		displayName: 'Only These Fields',
		name: 'fields',
		type: 'string',
		default: '',
		placeholder: 'e.g. subject, customer.email',
		requiresDataPath: 'multiple',
		hint: 'Optional, instead of Text',
		description: 'These fields are changed in place, and no others',
	},
	{
		displayName: 'Destination',
		name: 'destination',
		type: 'string',
		default: '',
		placeholder: 'e.g. openai',
		hint: 'Optional. Your name for the service that gets the item next.',
		description: 'It is recorded, and policy rules can test it',
	},
];

interface Selection {
	content: Pick<FirewallEvent, 'text' | 'args' | 'onlyFields' | 'destination'>;
	placement: Placement;
}

/** Which part of an item both operations work on: a text, chosen fields or all of it. */
export function selectionReader(
	context: IExecuteFunctions,
): (json: JsonObject, itemIndex: number) => Selection {
	const text = contentReader(context, 'text', 'Text');
	const outputField = textReader(context, 'outputField', 'Output Field');
	const fields = listReader(context, 'fields', 'Only These Fields');
	const readDestination = textReader(context, 'destination', 'Destination');

	return (json, index) => {
		const onlyFields = fields(index);
		const destination = readDestination(index);
		if (!text) return { content: { args: json, onlyFields, destination }, placement: {} };
		if (onlyFields) throw badParameter('Both "Text" and "Only These Fields" are set. Empty one.');
		return {
			content: { ...asContent(text(index)), destination },
			placement: { field: outputField(index) ?? 'text' },
		};
	};
}
