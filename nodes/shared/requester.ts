import type { EngineRequest, IDataObject, IExecuteData } from 'n8n-workflow';
import { engineOf, type NodeContext } from './engine';

type Action = EngineRequest<{ itemIndex?: number; toolName?: string }>['actions'][number];

/** A run of a node, and one of its input items. */
export interface Place {
	run: IExecuteData;
	itemIndex: number;
}

export interface Request extends Place {
	action: Action;
}

/**
 * Who asked the engine for this run. The run's own item merges the agent's item with the model's
 * arguments; only the asking run, which waits on the engine's stack, still has them apart.
 */
export function requestFor(context: NodeContext, requested: IExecuteData): Request | undefined {
	for (const run of engineOf(context).runExecutionData.executionData?.nodeExecutionStack ?? []) {
		const action = run.metadata?.subNodeExecutionData?.actions.find(
			({ nodeName, runIndex }) =>
				nodeName === requested.node.name && runIndex === requested.runIndex,
		)?.action as Action | undefined;
		if (action) return { run, action, itemIndex: action.metadata?.itemIndex ?? 0 };
	}
	return undefined;
}

/** A sub-agent's item holds a model's words. Only the topmost agent's item is the user's own. */
export function topmost(context: NodeContext, place: Place): Place {
	const request = requestFor(context, place.run);
	return request ? topmost(context, request) : place;
}

export function itemAt({ run, itemIndex }: Place): IDataObject {
	return run.data.main?.[0]?.[itemIndex]?.json ?? {};
}

/** Names an agent's item, through all of its turns. */
export function keyOf({ run, itemIndex }: Place): string {
	return `${itemIndex}:${run.source?.main?.[0]?.previousNodeRun ?? 0}:${run.node.name}`;
}
