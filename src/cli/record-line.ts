import { styleText } from 'node:util';
import type { TrailRecord } from '../firewall/trail/record';
import { showTime } from './times';

const COLOURS: Record<string, 'green' | 'red' | 'yellow'> = {
	allow: 'green',
	block: 'red',
	review: 'yellow',
	warned: 'yellow',
};

/** One readable line for a record. */
export function recordLine({
	seq,
	time,
	type,
	decision,
	surface,
	agent,
	session,
	tool,
	rule,
	detail,
}: TrailRecord): string {
	const padded = decision.padEnd(8);
	const what =
		process.stdout.hasColors?.() && COLOURS[decision]
			? styleText(COLOURS[decision], padded)
			: padded;
	const start = `${String(seq).padStart(6)}  ${showTime(time)}  ${what}`;
	const by = detail.by && `by ${detail.by}`;
	if (type === 'change' || type === 'break')
		return [start, detail.reason, by].filter(Boolean).join('  ');

	const masked = Object.values(detail.masked ?? {}).reduce((sum, count) => sum + count, 0);
	const remarks = [
		rule && `[${rule}]`,
		masked && `${masked} masked`,
		detail.restored && `${detail.restored} restored`,
		detail.restored && detail.purpose && `for "${detail.purpose}"`,
		by,
	];
	const subject = [tool || detail.kind, detail.summary].filter(Boolean).join(': ');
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
