import { Hono } from 'hono';
import { FirewallError } from '../../../common/errors';
import type { TrailRecord } from '../../../firewall/trail/record';
import { addExceptions, proposeException, type Reach } from '../../../firewall/tuning';
import type { Exception } from '../../../policy/schema';
import { field, link, query, wholeNumber, type DashboardEnv, type Visit } from '../context';
import { change } from '../notice';
import { Explanation, REACHES } from '../view/explanation';
import { render } from '../view/layout';
import { Empty, Outcome, Pager } from '../view/parts';
import { outlineOf, RecordFacts, RecordLink, RecordTime, subjectOf } from '../view/records';
import { pageOfTrail } from './trail';

export const sessionPages = new Hono<DashboardEnv>()
	.get('/session', sessionPage)
	.get('/record', recordPage)
	.post('/exception', (c) => change(c, () => allow(c)));

async function recordNumbered(c: Visit, text: string): Promise<TrailRecord> {
	const record = await c.var.firewall.trail.get(wholeNumber(text) ?? 0);
	if (record) return record;
	throw new FirewallError('not_found', 'The trail has no such record. It may have been archived.');
}

async function exceptionsInForce(c: Visit): Promise<Exception[]> {
	return (await c.var.firewall.policies.current()).layers[0].exceptions;
}

async function allow(c: Visit): Promise<string> {
	const reach = field(c, 'reach');
	if (!Object.hasOwn(REACHES, reach))
		throw new FirewallError('bad_request', 'Choose how far the exception reaches.');
	const record = await recordNumbered(c, field(c, 'record'));
	const { exceptions, permits } = proposeException(record, reach as Reach);
	const version = await addExceptions(c.var.firewall, exceptions, c.var.viewer.name);
	return `Policy version ${version} has the exception. ${permits}`;
}

async function sessionPage(c: Visit): Promise<Response> {
	const name = query(c, 'name');
	if (!name) return c.redirect(link('trail'), 303);
	const [{ records, links }, exceptions] = await Promise.all([
		pageOfTrail(c, { session: name }, (before) => link('session', { name, before })),
		exceptionsInForce(c),
	]);
	const agents = [...new Set(records.map(({ agent }) => agent).filter(Boolean))];
	return render(
		c,
		{
			section: 'Trail',
			title: `Session ${records[0]?.session ?? name}`,
			lead: agents.length > 0 && `The steps of ${agents.join(', ')}, newest first.`,
		},
		<>
			{records.length ? (
				<ol class="card flush steps">
					{records.map((record) => (
						<li>
							<RecordTime record={record} />
							<Outcome of={record.decision} />
							<div class="stack">
								<div>
									<RecordLink record={record} />{' '}
									<span class="quiet small">{record.surface && `via ${record.surface}`}</span>
									<small>{outlineOf(record)}</small>
								</div>
								<Explanation record={record} exceptions={exceptions} />
							</div>
						</li>
					))}
				</ol>
			) : (
				<Empty title="No records of this session">
					Check its name, or look for it in the <a href={link('trail')}>trail</a>.
				</Empty>
			)}
			<Pager links={links} />
		</>,
	);
}

async function recordPage(c: Visit): Promise<Response> {
	const record = await recordNumbered(c, query(c, 'number'));
	const sessionLink = !!record.session && link('session', { name: record.session });
	return render(
		c,
		{
			section: 'Trail',
			title: `Record ${record.seq}`,
			tools: <Pager links={{ 'Open its session': sessionLink }} />,
		},
		<article class="card stack">
			<header class="titled">
				<Outcome of={record.decision} />
				<h2>{subjectOf(record)}</h2>
			</header>
			{outlineOf(record) && <pre>{outlineOf(record)}</pre>}
			<Explanation record={record} exceptions={await exceptionsInForce(c)} />
			<RecordFacts record={record} />
		</article>,
	);
}
