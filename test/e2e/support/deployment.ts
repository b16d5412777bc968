import type { ExecutionStatus } from 'n8n-workflow';
import type { N8nApi } from '../../../scripts/n8n/api';
import { until } from '../../../scripts/service';
import { Execution, SETTLED } from './execution';

/** A published workflow. */
export class Deployment {
	constructor(
		private readonly api: N8nApi,
		readonly id: string,
		readonly webhookUrl: string,
	) {}

	/** Posts JSON, or a form with files, to the workflow's webhook. */
	async call(body: unknown = {}, headers: Record<string, string> = {}): Promise<Response> {
		const isForm = body instanceof FormData;
		return await fetch(this.webhookUrl, {
			method: 'POST',
			headers: {
				connection: 'close',
				...(isForm ? {} : { 'content-type': 'application/json' }),
				...headers,
			},
			body: isForm ? body : JSON.stringify(body),
		});
	}

	/** Calls the webhook and returns the execution once it has ended or begun to wait. */
	async run(body?: unknown, headers?: Record<string, string>): Promise<Execution> {
		return await this.settled(await this.start(body, headers));
	}

	/** Calls the webhook and returns the new execution's id. */
	async start(body?: unknown, headers?: Record<string, string>): Promise<string> {
		const [previous] = await this.executionIds();
		const response = await this.call(body, headers);
		const answer = await response.text();
		if (response.status === 404) throw new Error(`The webhook answered 404: ${answer}`);
		return await until(`an execution (the webhook answered ${answer.slice(0, 200)})`, async () => {
			const [newest] = await this.executionIds();
			return newest !== previous && newest;
		});
	}

	/** Newest first. */
	async executionIds(): Promise<string[]> {
		return (await this.summaries()).map(({ id }) => id);
	}

	/** Waits until the execution has one of these statuses. */
	async settled(id: string, statuses = SETTLED, timeoutMs = 120_000): Promise<Execution> {
		const reached = async () =>
			(await this.summaries()).some((one) => one.id === id && statuses.includes(one.status));
		await until(`execution ${id} to be ${statuses.join(' or ')}`, reached, timeoutMs);
		return new Execution(await this.api.rest('GET', `/executions/${id}`));
	}

	/** Waits until the execution has ended, past any pause. */
	async finished(id: string, timeoutMs?: number): Promise<Execution> {
		const ended = SETTLED.filter((status) => status !== 'waiting');
		return await this.settled(id, ended, timeoutMs);
	}

	private async summaries(): Promise<Array<{ id: string; status: ExecutionStatus }>> {
		const filter = encodeURIComponent(JSON.stringify({ workflowId: this.id }));
		const { results } = await this.api.rest('GET', `/executions?limit=100&filter=${filter}`);
		return results.sort((a: { id: string }, b: { id: string }) => Number(b.id) - Number(a.id));
	}
}
