import type {
	IExecuteData,
	IExecuteFunctions,
	INode,
	IRunExecutionData,
	ISupplyDataFunctions,
	Workflow,
} from 'n8n-workflow';

export type NodeContext = IExecuteFunctions | ISupplyDataFunctions;

interface Engine {
	workflow: Workflow;
	node: INode;
	runIndex: number;
	executeData: IExecuteData;
	runExecutionData: IRunExecutionData;
}

/**
 * The fields that n8n-core's contexts have and their public type leaves out. Only these tell which
 * output a node hangs on, and which run of which node an item came from.
 */
export function engineOf(context: NodeContext): Engine {
	return context as unknown as Engine;
}
