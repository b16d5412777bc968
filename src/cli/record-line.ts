import { styleText } from 'node:util';
import type { TrailRecord } from '../firewall/trail/record';
import { showTime } from './times';

const COLOURS: Record<string, 'green' | 'red' | 'yellow'> = {
	allow: 'green',
	block: 'red',
	review: 'yellow',
	warned: 'yellow',
};

/** One readable line for a record, and for the later steps of a tool call. */
export function recordLine(record: TrailRecord, followers: TrailRecord[] = []): string {
	const { seq, time, type, decision, surface, agent, session, tool, rule, detail } = record;
	const padded = decision.padEnd(8);
	const what =
		process.stdout.hasColors?.() && COLOURS[decision]
			? styleText(COLOURS[decision], padded)
			: padded;
	const start = `${String(seq).padStart(6)}  ${showTime(time)}  ${what}`;
	const by = detail.by && `by ${detail.by}`;
	if (type === 'change' || type === 'break')
		return [start, detail.reason, by].filter(Boolean).join('  ');

	const masked = countMasked([record]);
	const maskedInResult = countMasked(
		followers.filter(({ detail }) => detail.kind === 'tool_result'),
	);
	const remarks = [
		rule && `[${rule}]`,
		masked && `${masked} masked`,
		detail.restored && `${detail.restored} restored`,
		detail.restored && detail.purpose && `for "${detail.purpose}"`,
		maskedInResult && `${maskedInResult} masked in its result`,
		by,
	];
	const name = tool && detail.kind === 'tool_result' ? `result of ${tool}` : tool || detail.kind;
	const subject = [name, detail.summary].filter(Boolean).join(': ');
	return [
		start,
		surface,
		[agent, session].filter(Boolean).join(' / '),
		subject,
		remarks.filter(Boolean).join(' '),
	]
		.filter(Boolean)
		.join('  ');
}

function countMasked(records: TrailRecord[]): number {
	return records
		.flatMap(({ detail }) => Object.values(detail.masked ?? {}))
		.reduce((sum, count) => sum + count, 0);
}
