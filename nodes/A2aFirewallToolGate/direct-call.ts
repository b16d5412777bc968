import type { ISupplyDataFunctions } from 'n8n-workflow';
import type { Json, JsonObject } from '../../src/common/json';
import { statusAfterWait } from '../../src/conversation/await-review';
import { failedVerdict } from '../../src/policy/verdict';
import { warnOfFailures } from '../shared/fail-closed';
import { DEFAULT_WAIT_SECONDS } from '../shared/options';
import { valueReader } from '../shared/parameters';
import { topmost, type Place } from '../shared/requester';
import { effectiveArguments } from './arguments';
import { Gate, refusal, type Call, type Notice, type Ruling } from './gate';
import type { Route } from './routes';

type Invoke = (args: JsonObject) => Promise<unknown>;

interface Setup {
	gate: Gate;
	waitMs: number;
}

/** The calls that an agent makes by itself for one item (AI Agent 2), where n8n cannot pause. */
export class DirectCalls {
	private setup?: Promise<Setup | Notice>;

	constructor(
		private readonly context: ISupplyDataFunctions,
		private readonly place: Place,
	) {}

	/** What the model reads. Never rejects. */
	async run(route: Route, proposed: JsonObject, invoke: Invoke): Promise<string> {
		const { context } = this;
		// The options come first: once a call is logged, the model's arguments are this node's input.
		const setup = await (this.setup ??= this.setUp().catch(failed));
		const { index } = context.addInputData('ai_tool', [
			[{ json: { ...proposed, tool: route.tool } }],
		]);
		const outcome =
			'notice' in setup ? setup : await this.pass(setup, route, proposed, invoke).catch(failed);
		if ('notice' in outcome) warnOfFailures(context, [outcome.verdict], 'could not be checked');

		const result = 'notice' in outcome ? outcome.notice : outcome.result;
		const response = typeof result === 'string' ? result : JSON.stringify(result);
		context.addOutputData('ai_tool', index, [[{ json: { response } }]]);
		return response;
	}

	private async setUp(): Promise<Setup> {
		const { context, place } = this;
		const seconds = valueReader(context, 'options.waitSeconds', 'Review Wait')(place.itemIndex);
		return {
			gate: await Gate.open(context, topmost(context, place), place.itemIndex),
			waitMs: Number(seconds ?? DEFAULT_WAIT_SECONDS) * 1000,
		};
	}

	private async pass(
		setup: Setup,
		route: Route,
		proposed: JsonObject,
		invoke: Invoke,
	): Promise<{ result: Json } | Notice> {
		const call = { route, args: effectiveArguments(route, proposed) };
		let ruling = await setup.gate.judgeCall(call);
		if ('reviewId' in ruling) ruling = await this.awaitReview(setup, call, ruling.reviewId);
		if ('notice' in ruling) return ruling;

		const result = await invoke(ruling.args).catch((error: Error) => ({ error: error.message }));
		return await setup.gate.inspect(route, (result ?? '') as Json);
	}

	private async awaitReview(
		{ gate, waitMs }: Setup,
		call: Call,
		reviewId: string,
	): Promise<Ruling> {
		const signal = this.context.getExecutionCancelSignal();
		await statusAfterWait(gate.firewall, reviewId, waitMs, () => signal?.aborted === true);
		// Releasing also takes a review that nobody waits for out of the queue.
		const ruling = await gate.release(call, reviewId);
		signal?.throwIfAborted();
		return ruling;
	}
}

function failed(error: unknown): Notice {
	return refusal(failedVerdict(error));
}
