import { setTimeout as sleep } from 'node:timers/promises';
import type { ISupplyDataFunctions } from 'n8n-workflow';
import type { Json, JsonObject } from '../../src/common/json';
import { failedVerdict } from '../../src/policy/verdict';
import { warnOfFailures } from '../shared/fail-closed';
import { valueReader } from '../shared/parameters';
import { effectiveArguments } from './arguments';
import { Gate, refusal, type Call, type Notice, type Ruling } from './gate';
import { DEFAULT_WAIT_SECONDS } from './properties';
import { topmost, type Place } from './requester';
import type { Route } from './routes';

const POLL_MS = 500;

interface DirectCall {
	route: Route;
	proposed: JsonObject;
	/** The run that the calling agent belongs to, and its item. */
	place: Place;
	invoke(args: JsonObject): Promise<unknown>;
}

/** A call that an agent makes by itself (AI Agent 2), so that n8n cannot pause. It never throws. */
export async function runDirectCall(
	context: ISupplyDataFunctions,
	call: DirectCall,
): Promise<string> {
	const logged = { ...call.proposed, tool: call.route.tool };
	const { index } = context.addInputData('ai_tool', [[{ json: logged }]]);
	const outcome = await pass(context, call).catch((error) => refusal(failedVerdict(error)));
	if ('notice' in outcome) warnOfFailures(context, [outcome.verdict], 'could not be checked');

	const result = 'notice' in outcome ? outcome.notice : outcome.result;
	const response = typeof result === 'string' ? result : JSON.stringify(result);
	context.addOutputData('ai_tool', index, [[{ json: { response } }]]);
	return response;
}

async function pass(
	context: ISupplyDataFunctions,
	{ route, proposed, place, invoke }: DirectCall,
): Promise<{ result: Json } | Notice> {
	const gate = await Gate.open(context, topmost(context, place), place.itemIndex);
	const seconds = valueReader(context, 'options.waitSeconds', 'Review Wait')(place.itemIndex);
	const call = { route, args: effectiveArguments(route, proposed) };

	let ruling = await gate.judgeCall(call);
	if ('reviewId' in ruling) {
		const deadline = Date.now() + Number(seconds ?? DEFAULT_WAIT_SECONDS) * 1000;
		ruling = await awaitReview(
			gate,
			call,
			ruling.reviewId,
			deadline,
			context.getExecutionCancelSignal(),
		);
	}
	if ('notice' in ruling) return ruling;

	const result = await invoke(ruling.args).catch((error: Error) => ({ error: error.message }));
	return await gate.inspect(route, (result ?? '') as Json);
}

async function awaitReview(
	gate: Gate,
	call: Call,
	reviewId: string,
	deadline: number,
	signal: AbortSignal | undefined,
): Promise<Ruling> {
	while (Date.now() < deadline && !signal?.aborted) {
		await sleep(Math.min(POLL_MS, deadline - Date.now()));
		// A server that restarts meanwhile is no reason to give up.
		const status = await gate.firewall.reviewStatus(reviewId).catch(() => 'pending');
		if (status !== 'pending') break;
	}
	// Releasing also takes a review that nobody waits for out of the queue.
	const ruling = await gate.release(call, reviewId);
	signal?.throwIfAborted();
	return ruling;
}
