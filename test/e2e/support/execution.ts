import { parse } from 'flatted';
import type { ExecutionStatus, INodeExecutionData, IRunData, ITaskData } from 'n8n-workflow';

export const SETTLED: ExecutionStatus[] = ['success', 'error', 'crashed', 'canceled', 'waiting'];

/** A saved execution, as the editor would show it. */
export class Execution {
	readonly id: string;
	readonly status: ExecutionStatus;
	readonly error?: { message: string; description?: string };
	readonly runData: IRunData;

	constructor(saved: { id: string; status: ExecutionStatus; data: string }) {
		const { resultData } = parse(saved.data);
		this.id = saved.id;
		this.status = saved.status;
		this.error = resultData?.error;
		this.runData = resultData?.runData ?? {};
	}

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
