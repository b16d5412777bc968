import type { EngineRequest, IDataObject, IExecuteFunctions, NodeOutput } from 'n8n-workflow';
import { failedVerdict } from '../../src/policy/verdict';
import { engineOf } from '../shared/engine';
import { warnOfFailures } from '../shared/fail-closed';
import { itemAt, requestFor, topmost, type Request } from '../shared/requester';
import { resumeUrl } from '../shared/wiring';
import { notCalledByAgent, readCall, readResults } from './engine-data';
import { Gate, refusal, withheld, type Call, type Notice, type Ruling } from './gate';

// The firewall's callback ends a pause. These checks are for a callback that cannot get through.
const CHECK_EVERY_MS = 60 * 60_000;
const RETRY_AFTER_MS = 2 * 60_000;
const MAX_FAILED_CHECKS = 5;

/** What the engine hands back to this run of the gate when the requested node has run. */
type Stage =
	| { stage: 'running'; call: Call }
	| { stage: 'held'; call: Call; reviewId: string; failedChecks: number };

/**
 * One step of a call that n8n's engine runs (AI Agent 3). The gate asks the engine to run the
 * tool, or to run the gate itself as a pause, and is executed again afterwards. It never throws.
 */
export async function runEngineCall(context: IExecuteFunctions): Promise<NodeOutput> {
	const { node, executeData } = engineOf(context);
	// Without this mark, which a resumed execution has lost, the agent would find no result.
	node.rewireOutputLogTo = 'ai_tool';
	// With an error output, n8n would put its empty list of failures in the result's place.
	delete node.onError;
	const stage = executeData.metadata?.subNodeExecutionData?.metadata as Stage | undefined;
	try {
		const request = requestFor(context, executeData);
		if (!request) throw notCalledByAgent();
		const { pauseMs } = (request.action.metadata ?? {}) as { pauseMs?: number };
		if (pauseMs) return await pause(context, pauseMs);
		return await new EngineCall(context, request).advance(stage);
	} catch (error) {
		return tell(context, (stage?.stage === 'running' ? withheld : refusal)(failedVerdict(error)));
	}
}

class EngineCall {
	constructor(
		private readonly context: IExecuteFunctions,
		private readonly request: Request,
	) {}

	async advance(stage: Stage | undefined): Promise<NodeOutput> {
		if (!stage)
			return await this.begin(readCall(this.context, this.request), await this.openGate());
		const gate = await this.openGate();
		return stage.stage === 'held' ? await this.resume(stage, gate) : await this.finish(stage, gate);
	}

	private async begin(call: Call, gate: Gate): Promise<NodeOutput> {
		const ruling = await gate.judgeCall(call, resumeUrl(this.context));
		if (!('reviewId' in ruling)) return this.follow(call, ruling);
		return this.hold({ stage: 'held', call, reviewId: ruling.reviewId, failedChecks: 0 });
	}

	private async resume(held: Stage & { stage: 'held' }, gate: Gate): Promise<NodeOutput> {
		const status = await gate.firewall.reviewStatus(held.reviewId).catch(() => undefined);
		if (status === 'pending') return this.hold({ ...held, failedChecks: 0 });
		if (!status && held.failedChecks < MAX_FAILED_CHECKS) {
			return this.hold({ ...held, failedChecks: held.failedChecks + 1 });
		}
		return this.follow(held.call, await gate.release(held.call, held.reviewId));
	}

	private async finish({ call }: Stage, gate: Gate): Promise<NodeOutput> {
		const results = readResults(this.context, this.request);
		if (results.length === 0) return [[]];
		const inspected = await gate.inspect(call.route, results);
		if ('notice' in inspected) return tell(this.context, inspected);
		return [(inspected.result as IDataObject[]).map((json) => ({ json }))];
	}

	private follow(call: Call, ruling: Ruling): NodeOutput {
		if ('notice' in ruling) return tell(this.context, ruling);
		const { nodeName, isFromToolkit, tool } = call.route;
		const input = isFromToolkit ? { ...ruling.args, tool } : ruling.args;
		return this.ask({ nodeName, input, metadata: { toolName: tool } }, { stage: 'running', call });
	}

	private hold(held: Stage & { stage: 'held' }): NodeOutput {
		const nodeName = engineOf(this.context).node.name;
		const input = { tool: held.call.route.tool, reviewId: held.reviewId };
		const pauseMs = held.failedChecks ? RETRY_AFTER_MS : CHECK_EVERY_MS;
		return this.ask({ nodeName, input, metadata: { pauseMs } }, held);
	}

	private ask(
		action: { nodeName: string; input: IDataObject; metadata: object },
		metadata: Stage,
	): EngineRequest {
		const { id } = this.request.action;
		return {
			actions: [{ ...action, actionType: 'ExecutionNodeAction', type: 'ai_tool', id }],
			metadata,
		};
	}

	/** The model's arguments must steer neither the gate's own expressions nor the tool's `$json`. */
	private async openGate(): Promise<Gate> {
		const [ownItem] = this.context.getInputData();
		const origin = topmost(this.context, this.request);
		ownItem.json = itemAt(origin);
		const gate = await Gate.open(this.context, origin, 0);
		ownItem.json = itemAt(this.request);
		return gate;
	}
}

async function pause(context: IExecuteFunctions, milliseconds: number): Promise<NodeOutput> {
	const run = context.getExecuteData();
	// Resuming disables this node object. Queued calls share it, and would then skip the gate.
	run.node = { ...run.node };
	// When n8n starts, it marks an execution as crashed if a node began and has no run data yet.
	const { executionData, resultData } = engineOf(context).runExecutionData;
	for (const { node, metadata } of executionData?.nodeExecutionStack ?? []) {
		if (metadata?.subNodeExecutionData) resultData.runData[node.name] ??= [];
	}
	await context.putExecutionToWait(new Date(Date.now() + milliseconds));
	return [[{ json: { status: 'waiting for review' } }]];
}

function tell(context: IExecuteFunctions, { notice, verdict }: Notice): NodeOutput {
	warnOfFailures(context, [verdict], 'could not be checked');
	return [[{ json: { response: notice } }]];
}
