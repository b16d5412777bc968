import { jsonText } from '../../../common/json-text';
import type { CallbackStatus, Review } from '../../../firewall/review';
import { link } from '../context';
import { Content, Visible } from './content';
import { Findings } from './findings';
import {
	agentLink,
	Badge,
	Banner,
	counted,
	Facts,
	Form,
	Outcome,
	sessionLink,
	spelled,
	type Tone,
} from './parts';
import { When } from './time';
import type { JSX } from './visit';

const MAX_LISTED_LENGTH = 4000;
const PREVIEW_LENGTH = 600;

// Other surfaces ask for the decision by themselves.
const MAIN_PATH_SURFACES = ['guard', 'inspect', 'dlp'];

const CALLBACKS: Record<CallbackStatus['state'], { label: string; tone: Tone }> = {
	waiting: { label: 'Wakes the workflow once all its items are decided', tone: 'plain' },
	sending: { label: 'Being sent', tone: 'held' },
	delivered: { label: 'Delivered', tone: 'good' },
	failed: { label: 'Failed', tone: 'bad' },
	cancelled: { label: 'No longer needed', tone: 'plain' },
};

export const titleOf = ({ tool, kind }: Review): string => tool || spelled(kind);

/** In a list, long content is cut, and then cannot be approved: nobody approves what is unseen. */
export function ReviewCard({ review, whole }: { review: Review; whole?: boolean }): JSX.Element {
	const { id, status, content, callback } = review;
	const text = typeof content === 'string' ? content : jsonText(content);
	const cut = !whole && (review.contentCut || text.length > MAX_LISTED_LENGTH);
	const ownPage = link('review', { id });
	return (
		<article class="card review stack" data-review={id} data-stop tabindex={-1}>
			<header class="titled">
				<Outcome of={status} />
				<h2>{whole ? titleOf(review) : <a href={ownPage}>{titleOf(review)}</a>}</h2>
				<span class="quiet small">
					held <When time={review.createdAt} />
				</span>
			</header>
			{review.findings.length ? <Findings findings={review.findings} /> : <p>{review.reason}</p>}
			<Content content={cut ? `${text.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : content} />
			<Facts
				facts={{
					Agent: agentLink(review.agent),
					Session: sessionLink(review.session),
					Event: [spelled(review.kind), review.surface].filter(Boolean).join(' via '),
					Folder: review.cwd && <Visible text={review.cwd} />,
					Risk: `${Math.round(review.riskScore * 100)}%`,
					Expires: status === 'pending' && <When time={review.expiresAt} />,
					Callback: callback ? (
						<Callback {...callback} />
					) : (
						MAIN_PATH_SURFACES.includes(review.surface) && 'None: a decision wakes no workflow'
					),
				}}
			/>
			{callback?.problem && callback.state !== 'delivered' && (
				<Banner tone={callback.state === 'failed' ? 'bad' : 'held'}>{callback.problem}</Banner>
			)}
			{status === 'pending' ? (
				<Form action="decide" values={{ id }} class="decision">
					{/* In a one-line input, Enter would press the first button. */}
					<textarea
						name="note"
						rows={1}
						maxlength={4000}
						aria-label="Note"
						placeholder="Note (optional)"
						data-key="n"
					/>
					<button name="decision" value="reject" class="danger" data-key="r">
						Reject
					</button>
					{cut ? (
						<a class="button primary" href={ownPage} data-key="a">
							Read all to approve
						</a>
					) : (
						<button name="decision" value="approve" class="primary" data-key="a">
							Approve
						</button>
					)}
				</Form>
			) : (
				<Decided review={review} />
			)}
		</article>
	);
}

function Callback({ state, attempts, problem }: CallbackStatus): JSX.Element {
	const { label, tone } = CALLBACKS[state];
	if (tone === 'plain') return <>{label}</>;
	return (
		<>
			<Badge tone={tone}>{state === 'sending' && problem ? 'Retrying' : label}</Badge>
			{attempts > 0 && state !== 'delivered' && ` ${counted(attempts, 'attempt')}`}
		</>
	);
}

function Decided({ review }: { review: Review }): JSX.Element {
	const { status, reviewer, note, decidedAt = review.expiresAt } = review;
	return (
		<footer>
			<strong>{spelled(status)}</strong>
			{reviewer && <Visible text={` by ${reviewer}`} />} <When time={decidedAt} />
			{status === 'expired' && '. Nobody decided in time, which counts as a rejection.'}
			{note && (
				<blockquote class="text">
					<Visible text={note} />
				</blockquote>
			)}
		</footer>
	);
}
