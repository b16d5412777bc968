import type { IDataObject, IExecuteFunctions, INodeProperties } from 'n8n-workflow';
import type { FirewallClient } from '../../src/client/client';
import type { Review } from '../../src/firewall/review';
import { optionsOf } from '../shared/options';
import { textReader } from '../shared/parameters';

const PAGE_SIZE = 100;
const show = { operation: ['listPending'] };

export const listPendingProperties: INodeProperties[] = [
	{
		displayName: 'Return All',
		name: 'returnAll',
		type: 'boolean',
		default: true,
		description: 'Whether to return all results or only up to a given limit',
		displayOptions: { show },
	},
	{
		displayName: 'Limit',
		name: 'limit',
		type: 'number',
		typeOptions: { minValue: 1 },
		default: 50,
		description: 'Max number of results to return',
		displayOptions: { show: { ...show, returnAll: [false] } },
	},
	{
		...optionsOf(
			{
				displayName: 'Agent',
				name: 'agent',
				type: 'string',
				default: '',
				placeholder: 'e.g. support-bot',
				description: "Lists only this agent's reviews",
			},
			{
				displayName: 'Include Content',
				name: 'includeContent',
				type: 'boolean',
				default: false,
				description:
					'Whether to add all that is held, with personal data readable. The summary, which is always there, is masked and fit for chat or mail.',
			},
		),
		displayOptions: { show },
	},
];

export async function listPending(
	context: IExecuteFunctions,
	firewall: FirewallClient,
	itemIndex: number,
): Promise<IDataObject[]> {
	const agent = textReader(context, 'options.agent', 'Agent')(itemIndex);
	const includeContent = context.getNodeParameter('options.includeContent', itemIndex, false);
	const wanted = context.getNodeParameter('returnAll', itemIndex)
		? Infinity
		: context.getNodeParameter('limit', itemIndex);

	const reviews: Review[] = [];
	while (reviews.length < wanted) {
		const limit = Math.min(PAGE_SIZE, wanted - reviews.length);
		const page = await firewall.listReviews({ agent, limit, offset: reviews.length });
		reviews.push(...page);
		if (page.length < limit) break;
	}
	return reviews.map((review) => reviewJson(review, includeContent === true));
}

export function reviewJson({ id, content, ...review }: Review, withContent = false): IDataObject {
	return { reviewId: id, ...review, ...(withContent && { content }) };
}
