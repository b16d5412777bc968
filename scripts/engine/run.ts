import type { IRun } from 'n8n-workflow';
import type { WorkflowJson } from '../n8n/examples';
import { NodeOutputs } from '../n8n/node-outputs';
import type { RunOptions } from './engine';

/** An execution that has ended or begun to wait. */
export class EngineRun extends NodeOutputs {
	constructor(
		readonly id: string,
		readonly workflow: WorkflowJson,
		readonly options: RunOptions,
		readonly result: IRun,
	) {
		super(result.data.resultData.runData);
	}

	get status(): string {
		return this.result.status;
	}

	get error(): string | undefined {
		return this.result.data.resultData.error?.message;
	}

	hints(node: string): string[] {
		return this.runs(node).flatMap((run) => run.hints?.map(({ message }) => message) ?? []);
	}
}
