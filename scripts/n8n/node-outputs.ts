import type { INodeExecutionData, IRunData, ITaskData } from 'n8n-workflow';

/** What each node of an execution put out. */
export class NodeOutputs {
	constructor(readonly runData: IRunData) {}

	/** Each time that the node ran: its output, `executionTime`, `hints` and `error`. */
	runs(node: string): ITaskData[] {
		return this.runData[node] ?? [];
	}

	/** The items that left by one output, over all of the node's runs. */
	items(node: string, output = 0, type = 'main'): INodeExecutionData[] {
		return this.runs(node).flatMap((run) => run.data?.[type]?.[output] ?? []);
	}

	// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into items freely
	json(node: string, output = 0): any[] {
		return this.items(node, output).map(({ json }) => json);
	}
}
