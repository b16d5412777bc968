import type { TrailRecord } from '../firewall/trail/record';
import { recordLine } from './record-line';

const PARALLEL_CALLS = 50;

interface Line {
	record: TrailRecord;
	/** The call's later steps that passed: its result, and both again on their way to the model. */
	followers: TrailRecord[];
}

/** One line for each tool call, and for each record that belongs to none or that a rule flagged. */
export function trailLines(records: TrailRecord[]): string[] {
	const lines: Line[] = [];
	const callsByTool = new Map<string, Line[]>();
	for (const record of records) {
		const { type, agent, session, tool, detail } = record;
		const key = [agent, session, tool].join('\n');
		const call = callsByTool.get(key)?.findLast((line) => continues(line, record));
		if (call) {
			call.followers.push(record);
			continue;
		}
		const line = { record, followers: [] };
		lines.push(line);
		if (type === 'verdict' && detail.kind === 'tool_call')
			callsByTool.set(key, [...(callsByTool.get(key) ?? []).slice(-PARALLEL_CALLS), line]);
	}
	return lines.map(({ record, followers }) => recordLine(record, followers));
}

function continues({ record: call, followers }: Line, next: TrailRecord): boolean {
	const { decision, surface, detail } = next;
	if (decision !== 'allow' || (detail.kind !== 'tool_result' && detail.kind !== 'model_output'))
		return false;
	// A call that was stopped has no result there.
	if (surface === call.surface && ['block', 'review'].includes(call.decision)) return false;
	return !followers.some((known) => known.surface === surface && known.detail.kind === detail.kind);
}
