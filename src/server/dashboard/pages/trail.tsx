import { Hono } from 'hono';
import { DECISIONS, type TrailRecord } from '../../../firewall/trail/record';
import type { TrailFilter } from '../../../firewall/trail/trail';
import type { ChainStatus } from '../chain-watch';
import { currentLink, link, query, wholeNumber, type DashboardEnv, type Visit } from '../context';
import { PERIODS, startOf } from '../periods';
import { render } from '../view/layout';
import { Banner, Empty, Form, number, OUTCOMES, Pager, Select } from '../view/parts';
import { RecordTable } from '../view/records';
import { When } from '../view/time';
import type { JSX } from '../view/visit';

const PAGE_SIZE = 40;

const SHOWN: [value: string, label: string][] = [
	['', 'Everything'],
	...DECISIONS.map((name): [string, string] => [name, OUTCOMES[name].label]),
	['change', 'Changes of settings'],
];
const TEXT_FILTERS = { agent: 'Agent', session: 'Session', rule: 'Rule', task: 'Event id' };
const FILTERS = ['show', 'period', ...Object.keys(TEXT_FILTERS)];

export const trailPages = new Hono<DashboardEnv>()
	.get('/trail', trailPage)
	.post('/verify', async (c) => {
		await c.var.chain.checkInFull();
		return c.redirect(currentLink(c), 303);
	});

/** The records that the request's `before` asks for, and the links to the pages around them. */
export async function pageOfTrail(
	c: Visit,
	filter: TrailFilter,
	linkTo: (before?: number) => string,
): Promise<{ records: TrailRecord[]; links: Record<string, string | false> }> {
	const before = wholeNumber(query(c, 'before'));
	const found = await c.var.firewall.trail.list({ ...filter, before, limit: PAGE_SIZE + 1 });
	const records = found.slice(0, PAGE_SIZE);
	return {
		records,
		links: {
			Newest: before !== undefined && linkTo(),
			Older: found.length > PAGE_SIZE && linkTo(records.at(-1)!.seq),
		},
	};
}

async function trailPage(c: Visit): Promise<Response> {
	const chosen = Object.fromEntries(FILTERS.map((name) => [name, query(c, name)]));
	const { show, period, ...names } = chosen;
	const filter: TrailFilter = {
		...names,
		...(show === 'change' ? { type: show } : { decision: show }),
		since: startOf(period),
	};
	const { records, links } = await pageOfTrail(c, filter, (before) =>
		link('trail', { ...chosen, before }),
	);
	const filtered = Object.values(chosen).some(Boolean);
	return render(
		c,
		{
			section: 'Trail',
			lead: `Every verdict and change, newest first. Times are in ${c.var.viewer.timeZone}.`,
		},
		<>
			<Chain status={await c.var.chain.status()} />
			<form class="filters row" action={link('trail')} role="search">
				<Select label="Show" name="show" options={SHOWN} chosen={show} />
				<Select
					label="Period"
					name="period"
					options={[['', 'All time'], ...[...PERIODS].map(([name, { label }]) => [name, label])]}
					chosen={period}
				/>
				{Object.entries(TEXT_FILTERS).map(([name, label]) => (
					<label>
						{label}
						<input name={name} value={chosen[name]} autocapitalize="none" data-key="/" />
					</label>
				))}
				<button>Filter</button>
				{filtered && (
					<a class="button" href={link('trail')}>
						Clear
					</a>
				)}
			</form>
			{records.length ? (
				<RecordTable records={records} />
			) : (
				<Empty title="No records match">
					A name must be given whole, as the trail spells it. Try fewer filters.
				</Empty>
			)}
			<Pager links={links} />
		</>,
	);
}

function Chain({ status }: { status: ChainStatus }): JSX.Element {
	if (status.state === 'checking')
		return (
			<Banner tone="plain">
				<span>
					<strong>Verifying the trail:</strong> {Math.floor(status.share * 100)}% done.
				</span>
				<a href="">Refresh</a>
			</Banner>
		);
	return (
		<Banner tone={status.state === 'whole' ? 'good' : 'bad'}>
			{status.state === 'whole' ? (
				<span>
					<strong>The trail is whole</strong> up to record {number(status.lastRecord)}. Verified in
					full <When time={status.checkedInFullAt} />, and newer records since.
				</span>
			) : (
				<span>
					<strong>
						The trail {status.state === 'broken' ? 'is broken' : 'could not be read'}.
					</strong>{' '}
					{status.problem}
				</span>
			)}
			<Form action="verify">
				<button class="link">Verify in full</button>
			</Form>
		</Banner>
	);
}
