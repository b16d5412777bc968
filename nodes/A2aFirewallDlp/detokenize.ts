import type { INodeProperties } from 'n8n-workflow';
import { withContent } from '../shared/items';
import { badParameter, textReader } from '../shared/parameters';
import type { Routing } from '../shared/route';
import { selectionReader } from './selection';

export const purposeProperty: INodeProperties = {
	displayName: 'Purpose',
	name: 'purpose',
	type: 'string',
	required: true,
	default: '',
	placeholder: 'e.g. reply_to_customer',
	hint: 'Why the real values are needed, in your own words',
	description: 'It is recorded, and policy rules can test it',
	displayOptions: { show: { operation: ['detokenize'] } },
};

export const detokenize: Routing = {
	surface: 'dlp',
	dlpOperation: 'detokenize',
	questions(context) {
		const select = selectionReader(context);
		const readPurpose = textReader(context, 'purpose', 'Purpose');

		return (json, index) => {
			const purpose = readPurpose(index);
			if (!purpose) throw badParameter('Fill in "Purpose": say why the real values are needed.');
			const { content, placement } = select(json, index);
			return {
				event: { kind: 'detokenize', ...content, purpose },
				rewrite: (verdict) =>
					verdict.decision === 'allow' ? withContent(json, verdict, placement) : json,
				restoreTo: placement,
			};
		};
	},
};
