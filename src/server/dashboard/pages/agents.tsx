import { Hono } from 'hono';
import type { AgentInfo } from '../../../firewall/agents';
import { field, link, query, wholeNumber, type DashboardEnv, type Visit } from '../context';
import { change } from '../notice';
import { render } from '../view/layout';
import { agentLink, Badge, Empty, Form, number, Pager, Table } from '../view/parts';
import { When } from '../view/time';
import type { JSX } from '../view/visit';

const PAGE_SIZE = 50;

export const agentPages = new Hono<DashboardEnv>()
	.get('/agents', agentsPage)
	.post('/suspend-agent', (c) => setSuspended(c, true))
	.post('/resume-agent', (c) => setSuspended(c, false));

function setSuspended(c: Visit, suspend: boolean): Promise<Response> {
	const name = field(c, 'name').trim();
	return change(c, async () => {
		await c.var.firewall.agents.setSuspended(name, suspend, c.var.viewer.name);
		return suspend ? `${name} is suspended: all that it sends is blocked.` : `${name} is resumed.`;
	});
}

async function agentsPage(c: Visit): Promise<Response> {
	const agents = await c.var.firewall.agents.list();
	const from = wholeNumber(query(c, 'from')) ?? 0;
	return render(
		c,
		{
			section: 'Agents',
			lead: 'Suspending is the kill switch: it blocks all that an agent sends, even during a pause.',
		},
		<>
			{agents.length ? (
				<Table class="listing" headings={['Agent', 'State', 'Verdicts', 'Last seen', '']}>
					{agents.slice(from, from + PAGE_SIZE).map(agentRow)}
				</Table>
			) : (
				<Empty title="No agents yet">An agent appears here with its first verdict.</Empty>
			)}
			<Pager
				links={{
					Previous: from > 0 && link('agents', { from: Math.max(from - PAGE_SIZE, 0) }),
					Next: agents.length > from + PAGE_SIZE && link('agents', { from: from + PAGE_SIZE }),
				}}
			/>
			<Form action="suspend-agent" class="card row">
				<label>
					Suspend an agent by name, also before its first verdict
					<input name="name" maxlength={200} autocapitalize="none" required />
				</label>
				<button class="danger">Suspend</button>
			</Form>
		</>,
	);
}

function agentRow({ name, suspended, verdicts, lastSeen }: AgentInfo): JSX.Element {
	const verb = suspended ? 'Resume' : 'Suspend';
	return (
		<tr>
			<td>{agentLink(name)}</td>
			<td>{suspended ? <Badge tone="bad">Suspended</Badge> : <Badge tone="good">Active</Badge>}</td>
			<td class="wide-only">{number(verdicts)}</td>
			<td>{lastSeen ? <When time={lastSeen} /> : 'not seen yet'}</td>
			<td>
				<Form
					action={suspended ? 'resume-agent' : 'suspend-agent'}
					values={{ name }}
					confirm={suspended ? undefined : `Block all that ${name} sends, until it is resumed?`}
				>
					<button class={suspended ? undefined : 'danger'} aria-label={`${verb} ${name}`} data-stop>
						{verb}
					</button>
				</Form>
			</td>
		</tr>
	);
}
