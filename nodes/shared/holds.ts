import type { IExecuteFunctions, INodeExecutionData, ISourceData } from 'n8n-workflow';
import { engineOf } from './engine';
import type { Placement } from './items';
import { REVIEW_OUTPUT } from './wiring';

/** What Resolve must know of an item on a Review output. It holds none of the item's data. */
export interface Hold {
	/** Missing if the firewall opened no review; the item is then rejected. */
	reviewId?: string;
	/** Where content goes that is only handed out on approval. */
	restoreTo?: Placement;
	withoutVerdict?: boolean;
}

export interface HeldItem {
	hold: Hold;
	item: INodeExecutionData;
	source: ISourceData;
	index: number;
}

/** The execution's own context is saved with it, so this survives a Wait and a restart. */
function holdsByRun(context: IExecuteFunctions): Record<string, Hold[] | undefined> {
	return (context.getContext('flow').a2aFirewallHolds ??= {});
}

function runKey(nodeName: string, runIndex = 0): string {
	return `${runIndex}:${nodeName}`;
}

/** `holds` are in the order of the items on this run's Review output. */
export function rememberHolds(context: IExecuteFunctions, holds: Hold[]): void {
	const { node, runIndex } = engineOf(context);
	holdsByRun(context)[runKey(node.name, runIndex)] = holds;
}

/**
 * The held items that led to this run of a node. Following the runs back keeps the turns of a
 * loop apart, and the holds of two nodes that share a Wait.
 */
export function heldItemsBefore(context: IExecuteFunctions): HeldItem[] {
	const { executeData, runExecutionData } = engineOf(context);
	const allHolds = holdsByRun(context);
	const found: HeldItem[][] = [];
	const visited = new Set<string>();
	const sources = [...(executeData.source?.main ?? [])];

	for (const source of sources) {
		if (!source) continue;
		const { previousNode, previousNodeRun = 0, previousNodeOutput = 0 } = source;
		const key = runKey(previousNode, previousNodeRun);
		if (visited.has(`${previousNodeOutput}:${key}`)) continue;
		visited.add(`${previousNodeOutput}:${key}`);

		const run = runExecutionData.resultData.runData[previousNode]?.[previousNodeRun];
		const holds = previousNodeOutput === REVIEW_OUTPUT && allHolds[key];
		if (holds) {
			const items = run.data?.main[REVIEW_OUTPUT] ?? [];
			found.push(items.map((item, index) => ({ hold: holds[index], item, source, index })));
		} else {
			sources.push(...(run?.source ?? []));
		}
	}
	return found.flat();
}
