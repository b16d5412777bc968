import { parse } from 'flatted';
import type { ExecutionStatus } from 'n8n-workflow';
import { NodeOutputs } from '../../../scripts/n8n/node-outputs';

export const SETTLED: ExecutionStatus[] = ['success', 'error', 'crashed', 'canceled', 'waiting'];

/** A saved execution, as the editor would show it. */
export class Execution extends NodeOutputs {
	readonly id: string;
	readonly status: ExecutionStatus;
	readonly error?: { message: string; description?: string };

	constructor(saved: { id: string; status: ExecutionStatus; data: string }) {
		const { resultData } = parse(saved.data);
		super(resultData?.runData ?? {});
		this.id = saved.id;
		this.status = saved.status;
		this.error = resultData?.error;
	}
}
