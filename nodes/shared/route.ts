import type {
	IExecuteData,
	IExecuteFunctions,
	INodeExecutionData,
	INodeTypeDescription,
} from 'n8n-workflow';
import { isJsonObject, type JsonObject } from '../../src/common/json';
import { finishInTurns, type Work } from '../../src/common/work';
import type { FirewallEvent } from '../../src/policy/event';
import { failedVerdict, type Verdict } from '../../src/policy/verdict';
import { countItems, keepFirstOutputEmpty, warn, warnOfFailures } from './fail-closed';
import { firewallOf } from './firewall';
import { rememberHolds, type Hold } from './holds';
import { withoutVerdicts, type Placement } from './items';
import { textReader, valueReader } from './parameters';
import { dlpReport, firewallReport } from './report';
import { Scopes } from './scopes';
import { callbackUrlReader, isReviewConnected } from './wiring';

export const ROUTING_PORTS: Pick<INodeTypeDescription, 'inputs' | 'outputs' | 'outputNames'> = {
	inputs: ['main'],
	outputs: ['main', 'main', 'main'],
	outputNames: ['Allow', 'Block', 'Review'],
};

/** What a node asks the firewall about one item, and what it makes of the answer. */
export interface Question {
	event: FirewallEvent;
	/** The outgoing item, once the content was judged. Default: the item as it came. */
	rewrite?: (verdict: Verdict) => JsonObject;
	/** The outgoing item, if the firewall is unavailable and the user lets items pass then. */
	unchecked?: () => JsonObject;
	/** Where Resolve puts the content that an approval releases. */
	restoreTo?: Placement;
}

export interface Routing {
	surface: string;
	/** The node masks, so an item that could not be masked leaves without its data. */
	masks?: boolean;
	/** Adds `_a2aDlp` to each item. */
	dlpOperation?: string;
	/** Reads the parameters once, and returns the question for each item. Both may throw. */
	questions(context: IExecuteFunctions): (json: JsonObject, itemIndex: number) => Question;
}

interface Case {
	json: JsonObject;
	question: Question;
	/** The node could not make its question, and asks only to have that recorded. */
	failure?: Verdict;
	verdict?: Verdict;
	failsOpen?: boolean;
	withoutVerdict?: boolean;
}

const retriedRuns = new WeakMap<IExecuteData, INodeExecutionData[][]>();

/**
 * Sends each item to Allow, Block or Review. It never throws, because n8n's "Continue" settings
 * would then put the unchanged input on Allow.
 */
export async function routeItems(
	context: IExecuteFunctions,
	routing: Routing,
): Promise<INodeExecutionData[][]> {
	const run = context.getExecuteData();
	if (!run.node.retryOnFail) return await judgeItems(context, routing);
	// Retry On Fail repeats a run whose first item has an `error` field, which would hold items twice.
	if (!retriedRuns.has(run)) retriedRuns.set(run, await judgeItems(context, routing));
	return retriedRuns.get(run)!;
}

async function judgeItems(
	context: IExecuteFunctions,
	routing: Routing,
): Promise<INodeExecutionData[][]> {
	const items = context.getInputData();
	try {
		keepFirstOutputEmpty(context);
		const firewall = await firewallOf(context);
		const cases = await finishInTurns(ask(context, routing));
		const verdicts = await firewall.judge(cases.map(({ question }) => question.event));
		cases.forEach((each, index) => (each.verdict = verdicts[index]));
		return await finishInTurns(sort(context, routing, cases));
	} catch (error) {
		const verdict = failedVerdict(error);
		warn(context, `${countItems(items.length)} went to Block: ${verdict.reason}`);
		const blocked = items.map((item, index) =>
			outgoing(routing, item, index, { json: withoutVerdicts(item.json ?? {}), verdict }),
		);
		return [[], blocked, []];
	}
}

function* ask(context: IExecuteFunctions, routing: Routing): Work<Case[]> {
	const questionFor = routing.questions(context);
	const scopes = new Scopes(context);
	const tokenScope = textReader(context, 'options.tokenScope', 'Token Scope');
	const callbackUrl = callbackUrlReader(context);
	const onError = valueReader(context, 'options.onError', 'If the Server Is Unreachable');
	const attachVerdict = valueReader(context, 'options.attachVerdict', 'Attach Verdict');
	const cases: Case[] = [];

	for (const [index, item] of context.getInputData().entries()) {
		const json = withoutVerdicts(item.json);
		try {
			const question = questionFor(json, index);
			const { event } = question;
			event.surface = routing.surface;
			event.scope = scopes.of(json, tokenScope(index));
			event.otherScopes = scopes.used;
			event.otherSessions = scopes.sessions;
			if (!event.session) Object.assign(event, scopes.sessionFields(event.scope));
			event.review = looksApproved(json) ? { skip: true } : { callbackUrl: callbackUrl(index) };
			if (routing.masks) scopes.use(event.scope);
			const failsOpen = onError(index) === 'open';
			cases.push({ json, question, failsOpen, withoutVerdict: attachVerdict(index) === false });
		} catch (error) {
			const failure = failedVerdict(error);
			const event: FirewallEvent = {
				kind: 'workflow_step',
				text: '',
				tool: context.getNode().name,
				surface: routing.surface,
				...scopes.sessionFields(scopes.of(json)),
				callerRules: [{ id: 'node-parameter', action: 'block', reason: failure.reason }],
			};
			cases.push({ json, question: { event }, failure });
		}
		yield;
	}
	return cases;
}

function* sort(
	context: IExecuteFunctions,
	routing: Routing,
	cases: Case[],
): Work<INodeExecutionData[][]> {
	const items = context.getInputData();
	const outputs: Record<Verdict['decision'], INodeExecutionData[]> = {
		allow: [],
		block: [],
		review: [],
	};
	const failures: Record<Verdict['decision'], Verdict[]> = { allow: [], block: [], review: [] };
	const holds: Hold[] = [];

	for (const [index, each] of cases.entries()) {
		const outcome = settle(each);
		const { verdict } = outcome;
		outputs[verdict.decision].push(outgoing(routing, items[index], index, outcome));
		if (verdict.error) failures[verdict.decision].push(verdict);
		if (verdict.decision === 'review') {
			const { question, withoutVerdict } = each;
			holds.push({ reviewId: verdict.reviewId, restoreTo: question.restoreTo, withoutVerdict });
		}
		yield;
	}

	warnOfFailures(context, failures.block, 'went to Block');
	warnOfFailures(context, failures.allow, 'went to Allow unchecked');
	if (holds.length > 0) {
		rememberHolds(context, holds);
		if (!isReviewConnected(context)) {
			warn(
				context,
				`Review is not connected, so ${countItems(holds.length)} held for review will go no further, even if approved. Connect Review to a Wait node (On Webhook Call), and that to A2A Firewall Review.`,
			);
		}
	}
	return [outputs.allow, outputs.block, outputs.review];
}

interface Outcome {
	json: JsonObject;
	verdict: Verdict;
	withoutVerdict?: boolean;
}

function settle({
	json,
	question,
	failure,
	verdict: given,
	failsOpen,
	withoutVerdict,
}: Case): Outcome {
	try {
		const verdict = given!;
		if (failure) return { json, verdict: { ...failure, id: verdict.id } };
		if (verdict.error) {
			return failsOpen && verdict.error.code === 'unavailable' && question.unchecked
				? { json: question.unchecked(), verdict: passedUnchecked(verdict) }
				: { json, verdict };
		}
		const rewritten = question.rewrite?.(verdict) ?? json;
		const mustNotWait = question.event.review?.skip || looksApproved(rewritten);
		return {
			json: rewritten,
			verdict: verdict.decision === 'review' && mustNotWait ? notHeld(verdict) : verdict,
			withoutVerdict,
		};
	} catch (error) {
		return { json, verdict: failedVerdict(error) };
	}
}

function outgoing(
	{ masks, dlpOperation }: Routing,
	item: INodeExecutionData,
	index: number,
	{ json, verdict, withoutVerdict }: Outcome,
): INodeExecutionData {
	const withheld = masks && verdict.error && verdict.decision === 'block';
	const result: INodeExecutionData = {
		json: withheld ? {} : { ...json },
		pairedItem: { item: index },
	};
	if (item.binary && !withheld) result.binary = item.binary;
	if (withoutVerdict) return result;
	result.json._a2aFirewall = firewallReport(verdict, result);
	if (dlpOperation) result.json._a2aDlp = dlpReport(dlpOperation, verdict);
	return result;
}

/** A Wait that times out passes its input on, where an IF would take this for the reviewer's word. */
function looksApproved({ body }: JsonObject): boolean {
	if (!isJsonObject(body)) return false;
	const [decision] = [body.decision].flat();
	return typeof decision === 'string' && decision.trim().toLowerCase() === 'approve';
}

function notHeld(verdict: Verdict): Verdict {
	const reason = `${verdict.reason} The item cannot be held for review, because its own body.decision already says "approve" and would pass for an approval if the Wait timed out. Rename that field.`;
	return { ...verdict, decision: 'block', reason };
}

function passedUnchecked(verdict: Verdict): Verdict {
	const reason = `Passed unchecked, as this node's options allow. ${verdict.reason}`;
	return { ...verdict, decision: 'allow', reason };
}
