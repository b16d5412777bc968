import { Hono } from 'hono';
import type { Tally } from '../../../firewall/trail/tallies';
import { link, query, type DashboardEnv } from '../context';
import { countsSince } from '../counts';
import { barsByHour, PERIODS } from '../periods';
import { Chart } from '../view/chart';
import { render } from '../view/layout';
import { Empty, number, OUTCOMES, Tabs } from '../view/parts';
import type { JSX } from '../view/visit';

const FLAGGED = ['block', 'review', 'warned'];
const RANKED = 8;

export const overviewPage = new Hono<DashboardEnv>().get('/', async (c) => {
	const { firewall, viewer } = c.var;
	const period = PERIODS.has(query(c, 'period')) ? query(c, 'period') : 'day';
	const { label, days } = PERIODS.get(period)!;
	const byHour = barsByHour(days, viewer.timeZone);
	const [since] = byHour.keys();
	const { hours, sources } = await countsSince(firewall, since);
	for (const { hour, decision, count } of hours) {
		const counts = byHour.get(hour)?.counts;
		if (counts) counts[decision] = (counts[decision] ?? 0) + count;
	}
	const bars = [...new Set(byHour.values())];
	const totals = totalsBy('decision', hours);
	const all = [...totals.values()].reduce((sum, count) => sum + count, 0);
	const flagged = sources.filter(({ rule }) => rule);

	const tabs = [...PERIODS].map(([name, { label }]) => ({
		label,
		href: link('', { period: name }),
		current: name === period,
	}));
	return render(
		c,
		{
			section: 'Overview',
			lead: `Verdicts of the last ${label}. Times are in ${viewer.timeZone}.`,
			tools: <Tabs tabs={tabs} />,
		},
		all ? (
			<>
				<div class="tiles">
					{['allow', ...FLAGGED].map((decision) => (
						<a class="card" href={link('trail', { show: decision, period })}>
							<span class={`dot quiet ${OUTCOMES[decision].tone}`}>{OUTCOMES[decision].label}</span>
							<strong>{number(totals.get(decision) ?? 0)}</strong>
							<span class="quiet small">{share(totals.get(decision) ?? 0, all)}</span>
						</a>
					))}
				</div>
				<div class="card stack">
					<Chart title="All verdicts" bars={bars} decisions={[...FLAGGED, 'allow']} height={130} />
					<Chart title="Where a rule matched" bars={bars} decisions={FLAGGED} height={80} />
				</div>
				<div class="halves">
					<Ranking title="Top rules" by="rule" rows={flagged} period={period} />
					<Ranking title="Agents that matched rules" by="agent" rows={flagged} period={period} />
				</div>
			</>
		) : (
			<Empty title={`No verdicts in the last ${label}`}>
				To connect n8n, <a href={link('keys')}>create a workspace key</a> and enter it, with this
				server's URL, in the A2A Firewall API credential. Every verdict then shows here.
			</Empty>
		),
	);
});

function share(count: number, all: number): string {
	const percent = (count / all) * 100;
	return `${count && percent < 0.1 ? 'under 0.1' : Math.floor(percent * 10) / 10}% of all`;
}

function totalsBy<Column extends string>(
	column: Column,
	rows: (Record<Column, string> & Tally)[],
): Map<string, number> {
	const totals = new Map<string, number>();
	for (const row of rows) totals.set(row[column], (totals.get(row[column]) ?? 0) + row.count);
	return totals;
}

interface RankingProps {
	title: string;
	by: 'rule' | 'agent';
	rows: (Record<'rule' | 'agent', string> & Tally)[];
	period: string;
}

function Ranking({ title, by, rows, period }: RankingProps): JSX.Element {
	const ranked = [...totalsBy(by, rows)].sort((a, b) => b[1] - a[1]).slice(0, RANKED);
	return (
		<section class="card stack">
			<h2>{title}</h2>
			{!ranked.length && <p class="quiet">No rule matched in this period.</p>}
			<ol class="ranking">
				{ranked.map(([name, count]) => (
					<li>
						{name ? <a href={link('trail', { [by]: name, period })}>{name}</a> : <i>No name</i>}
						<svg aria-hidden="true">
							<rect width={`${Math.ceil((count / ranked[0][1]) * 100)}%`} height="8" rx="4" />
						</svg>
						<span class="figure">{number(count)}</span>
					</li>
				))}
			</ol>
		</section>
	);
}
