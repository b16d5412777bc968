import {
	NodeOperationError,
	type IDataObject,
	type IExecuteFunctions,
	type INodeExecutionData,
} from 'n8n-workflow';
import type { FirewallClient } from '../../src/client/client';
import { toFirewallError } from '../../src/common/errors';
import { firewallOf } from '../shared/firewall';

type Operation = (
	context: IExecuteFunctions,
	firewall: FirewallClient,
	itemIndex: number,
) => Promise<IDataObject[]>;

/** Runs an operation that lets nothing pass, and so fails as n8n's other nodes do. */
export async function forEachItem(
	context: IExecuteFunctions,
	operation: Operation,
	itemCount: number,
): Promise<INodeExecutionData[][]> {
	const firewall = firewallOf(context);
	const results: INodeExecutionData[] = [];
	let firstFailure: NodeOperationError | undefined;

	for (let itemIndex = 0; itemIndex < itemCount; itemIndex++) {
		const pairedItem = { item: itemIndex };
		try {
			const rows = await operation(context, await firewall, itemIndex);
			for (const json of rows) results.push({ json, pairedItem });
		} catch (error) {
			const { message } = toFirewallError(error);
			firstFailure ??= new NodeOperationError(context.getNode(), message, { itemIndex });
			results.push({ json: { error: message }, pairedItem });
		}
	}
	// Thrown last, so that one review that was already decided does not lose the other decisions.
	if (firstFailure && !context.continueOnFail()) throw firstFailure;
	return [results];
}
