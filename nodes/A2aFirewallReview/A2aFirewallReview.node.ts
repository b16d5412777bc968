import type {
	IExecuteFunctions,
	INodeExecutionData,
	INodeType,
	INodeTypeDescription,
} from 'n8n-workflow';
import { CREDENTIAL_METHODS, CREDENTIALS } from '../shared/firewall';
import { savedValue } from '../shared/parameters';
import { decide, decideProperties } from './decide';
import { forEachItem } from './for-each-item';
import { listPending, listPendingProperties } from './list-pending';
import { resolve } from './resolve';

export class A2aFirewallReview implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'A2A Firewall Review',
		name: 'a2aFirewallReview',
		icon: { light: 'file:../../icons/review.svg', dark: 'file:../../icons/review.dark.svg' },
		group: ['transform'],
		version: 1,
		subtitle:
			'={{ $parameter.operation === "listPending" ? "list pending" : $parameter.operation }}',
		description:
			'Go on with the items that a person approved, or list and decide reviews from a workflow of your own',
		defaults: { name: 'Review' },
		inputs: ['main'],
		outputs:
			'={{ ["listPending", "decide"].includes($parameter.operation) ? [{ type: "main" }] : [{ type: "main", displayName: "Approved" }, { type: "main", displayName: "Rejected" }] }}',
		credentials: CREDENTIALS,
		properties: [
			{
				displayName: 'Operation',
				name: 'operation',
				type: 'options',
				noDataExpression: true,
				options: [
					{
						name: 'Resolve',
						value: 'resolve',
						action: 'Resolve held items after a wait',
						description: 'Send each held item to Approved or Rejected',
					},
					{
						name: 'List Pending',
						value: 'listPending',
						action: 'List pending reviews',
						description: 'Get the reviews that wait for a decision, oldest first',
					},
					{
						name: 'Decide',
						value: 'decide',
						action: 'Approve or reject a review',
						description: 'Approve or reject one review',
					},
				],
				default: 'resolve',
			},
			{
				displayName:
					'Wire it like this: <b>Review</b> output → <b>Wait</b> (On Webhook Call) → this node. The held items come out here once they are all decided: in the dashboard, by "a2a-firewall review", or by the Decide operation in another workflow.',
				name: 'resolveNotice',
				type: 'notice',
				default: '',
				displayOptions: { show: { operation: ['resolve'] } },
			},
			...listPendingProperties,
			...decideProperties,
		],
	};

	methods = CREDENTIAL_METHODS;

	async execute(this: IExecuteFunctions): Promise<INodeExecutionData[][]> {
		switch (savedValue(this, 'operation')) {
			case 'listPending':
				// The list is the same for every input item, so it is made once.
				return await forEachItem(this, listPending, 1);
			case 'decide':
				return await forEachItem(this, decide, this.getInputData().length);
			default:
				return await resolve(this);
		}
	}
}
