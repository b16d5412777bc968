import type { IDataObject, IExecuteFunctions, INodeExecutionData } from 'n8n-workflow';
import { FirewallError } from '../../src/common/errors';
import { finishInTurns, type Work } from '../../src/common/work';
import { failedReleases, type Release } from '../../src/firewall/review';
import { failedVerdict, type Verdict } from '../../src/policy/verdict';
import { engineOf } from '../shared/engine';
import { keepFirstOutputEmpty, warn, warnOfFailures } from '../shared/fail-closed';
import { firewallOf } from '../shared/firewall';
import { heldItemsBefore, type HeldItem } from '../shared/holds';
import { withContent, withoutVerdicts } from '../shared/items';
import { dlpReport, firewallReport } from '../shared/report';

/**
 * Emits the held items by Approved or Rejected. Its input, the callback request, is not read:
 * anyone who has the resume URL can write that. It never throws, as Approved is the first output.
 */
export async function resolve(context: IExecuteFunctions): Promise<INodeExecutionData[][]> {
	try {
		keepFirstOutputEmpty(context);
		const held = heldItemsBefore(context);
		if (held.length === 0) throw nothingHeld();
		return await finishInTurns(sort(context, held, await release(context, held)));
	} catch (error) {
		const verdict = failedVerdict(error);
		warn(context, verdict.reason);
		const rejected = context.getInputData().map((_, item) => ({
			json: { _a2aFirewall: firewallReport(verdict, { json: {} }) },
			pairedItem: { item },
		}));
		return [[], rejected];
	}
}

async function release(context: IExecuteFunctions, held: HeldItem[]): Promise<Release[]> {
	const reviewIds = held.map(({ hold }) => hold.reviewId ?? '');
	const { node, runIndex } = engineOf(context);
	const claim = [context.getInstanceId(), context.getExecutionId(), node.name, runIndex].join(':');
	try {
		return await (await firewallOf(context)).releaseReviews(reviewIds, claim);
	} catch (error) {
		return failedReleases(reviewIds, error);
	}
}

function* sort(
	context: IExecuteFunctions,
	held: HeldItem[],
	releases: Release[],
): Work<INodeExecutionData[][]> {
	const approved: INodeExecutionData[] = [];
	const rejected: INodeExecutionData[] = [];
	const verdicts: Verdict[] = [];

	for (const [position, heldItem] of held.entries()) {
		const { item, source, index } = heldItem;
		const { json, verdict } = settle(heldItem, releases[position]);
		verdicts.push(verdict);
		(verdict.decision === 'allow' ? approved : rejected).push({
			json,
			...(item.binary && { binary: item.binary }),
			// Pairing with the held item, not with the callback, keeps $('Earlier node').item working.
			pairedItem: { item: index, sourceOverwrite: source },
		});
		yield;
	}
	warnOfFailures(context, verdicts, 'went to Rejected');
	return [approved, rejected];
}

function settle(
	{ item, hold }: HeldItem,
	{ reviewId, status, reviewer, note, verdict: released }: Release,
): { json: IDataObject; verdict: Verdict } {
	let json = withoutVerdicts(item.json);
	let verdict = released;
	try {
		if (hold.restoreTo && verdict.decision === 'allow') {
			json = withContent(json, verdict, hold.restoreTo);
		}
	} catch (error) {
		verdict = failedVerdict(error);
	}
	if (hold.withoutVerdict && verdict.decision === 'allow') return { json, verdict };

	const { _a2aFirewall: heldReport, _a2aDlp: heldDlp } = item.json as Record<string, IDataObject>;
	const reports: IDataObject = {
		_a2aFirewall: {
			...heldReport,
			...firewallReport(verdict, item),
			reviewId,
			review: { status, reviewer: reviewer ?? null, note: note ?? null },
		},
	};
	if (heldDlp) reports._a2aDlp = { ...heldDlp, ...dlpReport(String(heldDlp.operation), verdict) };
	return { json: { ...json, ...reports }, verdict };
}

function nothingHeld(): FirewallError {
	return new FirewallError(
		'bad_request',
		'No held items lead to this node. Connect the Review output of a Guard, Inspect Response or DLP node to a Wait node (On Webhook Call), connect the Wait to this node, and run the whole workflow.',
	);
}
