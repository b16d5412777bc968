import type { IExecuteFunctions } from 'n8n-workflow';
import type { Verdict } from '../../src/policy/verdict';
import type { NodeContext } from './engine';

const MAX_FAILURE_HINTS = 3;

/** With Always Output Data, n8n would put an empty item on the first output, which lets things pass. */
export function keepFirstOutputEmpty(context: IExecuteFunctions): void {
	const run = context.getExecuteData();
	// The node object is shared with the workflow, so this run gets its own.
	if (run.node.alwaysOutputData) run.node = { ...run.node, alwaysOutputData: false };
}

export function countItems(count: number): string {
	return count === 1 ? '1 item' : `${count} items`;
}

/** Shows a warning above the node's output in the editor. */
export function warn(context: NodeContext, text: string): void {
	// The editor reads a hint as HTML.
	const message = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
	context.addExecutionHints({ message, type: 'warning', location: 'outputPane' });
}

/** One warning for each cause of failure among the verdicts. */
export function warnOfFailures(context: NodeContext, verdicts: Verdict[], outcome: string): void {
	const counts = new Map<string, number>();
	for (const { error } of verdicts) {
		if (error) counts.set(error.message, (counts.get(error.message) ?? 0) + 1);
	}
	for (const [message, count] of [...counts].slice(0, MAX_FAILURE_HINTS)) {
		warn(context, `${countItems(count)} ${outcome}: ${message}`);
	}
}
