import type { Child } from 'hono/jsx';
import type { TrailRecord } from '../../../firewall/trail/record';
import { link } from '../context';
import { Visible } from './content';
import { agentLink, counted, Facts, Outcome, sessionLink, spelled, Table } from './parts';
import { formatTime } from './time';
import { useVisit, type JSX } from './visit';

const recordLink = ({ seq }: TrailRecord): string => link('record', { number: seq });

export function subjectOf({ type, tool, detail }: TrailRecord): string {
	if (type === 'change' || type === 'break') return detail.reason ?? '';
	if (tool && detail.kind === 'tool_result') return `Result of ${tool}`;
	return tool || spelled(detail.kind ?? 'event');
}

/** What else the record says, in one line. */
export function outlineOf({ detail: { summary, masked = {}, restored, by } }: TrailRecord): string {
	const tokens = Object.entries(masked).map(([type, count]) => `${count} ${type}`);
	return [
		summary,
		tokens.length && `tokenized ${tokens.join(', ')}`,
		restored && `restored ${counted(restored, 'value')}`,
		by && `by ${by}`,
	]
		.filter(Boolean)
		.join(' · ');
}

export function RecordTime({ record }: { record: TrailRecord }): JSX.Element {
	return <time>{formatTime(record.time, 'moment', useVisit().var.viewer.timeZone)}</time>;
}

export function RecordLink({ record }: { record: TrailRecord }): JSX.Element {
	return (
		<a href={recordLink(record)} data-stop>
			{subjectOf(record)}
		</a>
	);
}

export function RecordTable({ records }: { records: TrailRecord[] }): JSX.Element {
	return (
		<Table class="records" headings={['Time', 'Outcome', 'What', 'Rule', 'Agent', 'Session']}>
			{records.map((record) => (
				<tr>
					<td>
						<RecordTime record={record} />
					</td>
					<td>
						<Outcome of={record.decision} />
					</td>
					<td>
						<RecordLink record={record} />
						<small>{outlineOf(record)}</small>
					</td>
					<td>{record.rule}</td>
					<td>{agentLink(record.agent)}</td>
					<td>{sessionLink(record.session)}</td>
				</tr>
			))}
		</Table>
	);
}

export function RecordFacts({ record }: { record: TrailRecord }): JSX.Element {
	const { detail } = record;
	const facts: Record<string, Child> = {
		Time: formatTime(record.time, 'full', useVisit().var.viewer.timeZone),
		Agent: agentLink(record.agent),
		Session: sessionLink(record.session),
		Event: detail.kind && spelled(detail.kind),
		Surface: record.surface,
		Risk: detail.risk && `${Math.round(detail.risk * 100)}%`,
		Destination: detail.destination,
		Purpose: detail.purpose,
		'Event id': record.task && <Visible text={record.task} />,
		Hash: <code>{record.hash}</code>,
	};
	return <Facts facts={facts} />;
}
