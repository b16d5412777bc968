import { Hono } from 'hono';
import { FirewallError } from '../../../common/errors';
import type { ReviewDecision } from '../../../firewall/review';
import { field, link, query, wholeNumber, type DashboardEnv, type Visit } from '../context';
import { change } from '../notice';
import { render } from '../view/layout';
import { Empty, Pager, spelled, Tabs } from '../view/parts';
import { ReviewCard, titleOf } from '../view/review-card';

const PAGE_SIZE = 20;

export const reviewPages = new Hono<DashboardEnv>()
	.get('/reviews', queuePage)
	.get('/review', reviewPage)
	.get('/pending', async (c) => c.json(await c.var.firewall.reviews.countPending()))
	.post('/decide', (c) => change(c, () => decide(c)));

async function decide(c: Visit): Promise<string> {
	const { reviews } = c.var.firewall;
	const id = field(c, 'id');
	try {
		const review = await reviews.decide(id, {
			decision: field(c, 'decision') as ReviewDecision['decision'],
			reviewer: c.var.viewer.name,
			note: field(c, 'note'),
		});
		return `${spelled(review.status)}: ${titleOf(review)}.`;
	} catch (error) {
		if (!(error instanceof FirewallError) || error.code !== 'conflict') throw error;
		const { status, reviewer } = (await reviews.get(id))!;
		throw new FirewallError(
			'conflict',
			`Your decision was not recorded: this review was already ${status}${reviewer ? ` by ${reviewer}` : ''}.`,
		);
	}
}

async function queuePage(c: Visit): Promise<Response> {
	const decided = query(c, 'show') === 'decided';
	const offset = wholeNumber(query(c, 'from')) ?? 0;
	const from = (start: number): string =>
		link('reviews', { show: decided ? 'decided' : undefined, from: Math.max(start, 0) });
	const reviews = await c.var.firewall.reviews.list({
		status: decided ? 'decided' : 'pending',
		limit: PAGE_SIZE + 1,
		offset,
	});
	if (offset && !reviews.length) return c.redirect(from(0), 303);

	const tabs = [
		{ label: 'Pending', href: link('reviews'), current: !decided },
		{ label: 'Decided', href: link('reviews', { show: 'decided' }), current: decided },
	];
	return render(
		c,
		{
			section: 'Reviews',
			lead: decided ? 'Latest decision first.' : 'What waits for a person, oldest first.',
			tools: <Tabs tabs={tabs} />,
		},
		<>
			{!decided && (
				<a class="banner held floating" href={from(offset)} data-queue-changed hidden>
					The queue has changed. Show it
				</a>
			)}
			{reviews.slice(0, PAGE_SIZE).map((review) => (
				<ReviewCard review={review} />
			))}
			{!reviews.length &&
				(decided ? (
					<Empty title="No decisions yet">
						Approved, rejected and expired reviews appear here, with the state of their callbacks.
					</Empty>
				) : (
					<Empty title="Nothing is waiting">
						When a rule asks for a person's approval, the item appears here by itself.
					</Empty>
				))}
			<Pager
				links={{
					Previous: offset > 0 && from(offset - PAGE_SIZE),
					Next: reviews.length > PAGE_SIZE && from(offset + PAGE_SIZE),
				}}
			/>
		</>,
	);
}

async function reviewPage(c: Visit): Promise<Response> {
	const review = await c.var.firewall.reviews.get(query(c, 'id'));
	if (!review)
		throw new FirewallError(
			'not_found',
			'There is no such review. Old ones are deleted; the trail keeps how they ended.',
		);
	return render(
		c,
		{
			section: 'Reviews',
			title: 'Review',
			lead: 'All that is held, with its secrets masked.',
			tools: <Pager links={{ 'Back to the queue': link('reviews') }} />,
		},
		<ReviewCard review={review} whole />,
	);
}
