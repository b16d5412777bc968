import type { IDataObject, IExecuteFunctions, INodeProperties } from 'n8n-workflow';
import type { FirewallClient } from '../../src/client/client';
import type { ReviewDecision } from '../../src/firewall/review';
import { badParameter, textReader, valueReader } from '../shared/parameters';
import { reviewJson } from './list-pending';

const displayOptions = { show: { operation: ['decide'] } };

export const decideProperties: INodeProperties[] = [
	{
		displayName: 'Review ID',
		name: 'reviewId',
		type: 'string',
		required: true,
		default: '',
		placeholder: 'e.g. {{ $json.reviewId }}',
		description:
			'From List Pending, from a notification, or "_a2aFirewall.reviewId" of a held item',
		displayOptions,
	},
	{
		displayName: 'Decision',
		name: 'decision',
		type: 'options',
		options: [
			{ name: 'Approve', value: 'approve' },
			{ name: 'Reject', value: 'reject' },
		],
		default: 'reject',
		description:
			'An expression may also give true or false, as the approval step of a chat or mail node does',
		displayOptions,
	},
	{
		displayName: 'Reviewer',
		name: 'reviewer',
		type: 'string',
		default: '',
		placeholder: 'e.g. Noor Haddad',
		description: "Who decided, for the trail. Leave empty to record this workflow's name.",
		displayOptions,
	},
	{
		displayName: 'Note',
		name: 'note',
		type: 'string',
		default: '',
		description: 'Optional. It is recorded, and Resolve adds it to the item.',
		displayOptions,
	},
];

export async function decide(
	context: IExecuteFunctions,
	firewall: FirewallClient,
	itemIndex: number,
): Promise<IDataObject[]> {
	const optional = (name: string, label: string): string | undefined =>
		String(valueReader(context, name, label)(itemIndex) ?? '').trim() || undefined;

	const reviewId = textReader(context, 'reviewId', 'Review ID')(itemIndex);
	if (!reviewId) throw badParameter('Fill in "Review ID".');
	const review = await firewall.decideReview(reviewId, {
		decision: toDecision(optional('decision', 'Decision') ?? ''),
		reviewer: optional('reviewer', 'Reviewer') ?? `Workflow "${context.getWorkflow().name}"`,
		note: optional('note', 'Note'),
	});
	return [reviewJson(review)];
}

function toDecision(word: string): ReviewDecision['decision'] {
	if (/^(approved?|true|yes)$/i.test(word)) return 'approve';
	if (/^(reject(ed)?|declined?|false|no)$/i.test(word)) return 'reject';
	throw badParameter('"Decision" must be "approve" or "reject". The review is still pending.');
}
