import type { INodeProperties } from 'n8n-workflow';
import type { JsonObject } from '../../src/common/json';
import { ENTITY_TYPES } from '../../src/detect/sensitive/entity-types';
import { contentOf, ownField, withContent, withPath } from '../shared/items';
import { fieldPathOf, listReader, savedValue } from '../shared/parameters';
import type { Routing } from '../shared/route';
import { selectionReader } from './selection';

export const tokenizeOptions: INodeProperties[] = [
	{
		displayName: 'Always Tokenize Fields',
		name: 'alwaysFields',
		type: 'string',
		default: '',
		placeholder: 'e.g. customerId, patient.diagnosis',
		requiresDataPath: 'multiple',
		description: 'Fields whose values become tokens, whatever they hold',
		displayOptions: { show: { '/operation': ['tokenize'] } },
	},
	{
		displayName: 'Entity Types',
		name: 'entityTypes',
		type: 'multiOptions',
		options: ENTITY_TYPES.map(({ type, label }) => ({ name: label, value: type })),
		default: [],
		hint: 'Leave empty for all of them',
		description: 'The kinds of data to tokenize',
		displayOptions: { show: { '/operation': ['tokenize'] } },
	},
];

export const tokenize: Routing = {
	surface: 'dlp',
	dlpOperation: 'tokenize',
	masks: true,
	questions(context) {
		const select = selectionReader(context);
		const entityTypes = listReader(context, 'options.entityTypes', 'Entity Types');
		const alwaysFields = listReader(context, 'options.alwaysFields', 'Always Tokenize Fields');
		// The next node may well read the text's own field, so that stays raw only if the user sends
		// the result to a field of their choice.
		const source = fieldPathOf(savedValue(context, 'text'));

		return (json, index) => {
			const { content, placement } = select(json, index);
			const mask = { types: entityTypes(index), alwaysFields: alwaysFields(index) };
			return {
				event: { kind: 'tokenize', ...content, mask },
				rewrite(verdict) {
					const replacesSource =
						source && placement.field === 'text' && typeof ownField(json, source) === 'string';
					const item = replacesSource ? withPath(json, source, contentOf(verdict)) : json;
					return withContent(item as JsonObject, verdict, placement);
				},
			};
		};
	},
};
