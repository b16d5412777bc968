import type { IDataObject, INodeExecutionData } from 'n8n-workflow';
import type { Verdict } from '../../src/policy/verdict';

/** An item's `_a2aFirewall` field. */
export function firewallReport(verdict: Verdict, item: INodeExecutionData): IDataObject {
	const report: IDataObject = {
		decision: verdict.decision,
		allowedToProceed: verdict.decision === 'allow',
		reason: verdict.reason,
		riskScore: verdict.riskScore,
		violations: verdict.findings,
		taskId: verdict.id ?? null,
		evidenceId: verdict.id ?? null,
	};
	if (verdict.reviewId) report.reviewId = verdict.reviewId;
	if (verdict.warned) report.warned = verdict.warned;
	if (verdict.masked) report.masked = verdict.masked;
	if (verdict.hiddenRemoved) report.hiddenRemoved = verdict.hiddenRemoved;
	if (item.binary && Object.keys(item.binary).length > 0) report.binaryScanned = false;
	if (verdict.error) {
		report.error = verdict.error.message;
		report.errorCode = verdict.error.code;
	}
	return report;
}

/** An item's `_a2aDlp` field. */
export function dlpReport(operation: string, verdict: Verdict): IDataObject {
	const report: IDataObject = { operation, success: verdict.decision === 'allow' };
	if (verdict.masked) report.masked = verdict.masked;
	if (verdict.restored !== undefined) report.restored = verdict.restored;
	if (verdict.unresolved?.length) report.unresolved = verdict.unresolved;
	return report;
}
