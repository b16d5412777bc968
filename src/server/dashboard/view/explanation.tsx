import { FirewallError } from '../../../common/errors';
import type { TrailRecord } from '../../../firewall/trail/record';
import { isSameException, proposeException, reachesOf, type Reach } from '../../../firewall/tuning';
import type { Exception } from '../../../policy/schema';
import { link } from '../context';
import { Visible } from './content';
import { Form, OUTCOMES } from './parts';
import type { JSX } from './visit';

export const REACHES: Record<Reach, string> = {
	session: 'Allow in this session',
	agent: 'Allow for this agent',
	all: 'Allow for all agents',
};

type Offer = ReturnType<typeof proposeException> & { reach: Reach };

interface Props {
	record: TrailRecord;
	/** Those that the policy already has. */
	exceptions: Exception[];
}

/** Why a record's event was stopped, and how to let such events pass. */
export function Explanation({ record, exceptions }: Props): JSX.Element {
	const { type, decision, rule, detail } = record;
	const matches = (detail.findings ?? []).map(
		({ rule, path }) => rule + (path ? ` in "${path}"` : ''),
	);
	return (
		<>
			{type === 'verdict' && rule && (
				<ul class="findings">
					<li class={OUTCOMES[decision].tone}>
						<Visible text={detail.reason?.split(` [${rule}`)[0] ?? ''} />
						<div class="quiet small">
							<code>
								<Visible text={[...new Set(matches)].join(', ')} />
							</code>
							{detail.warned && ` · enforce mode would ${detail.warned} this`}
						</div>
					</li>
				</ul>
			)}
			{detail.review && (
				<a class="small" href={link('review', { id: detail.review })}>
					Open its review
				</a>
			)}
			{type === 'verdict' && decision !== 'allow' && (
				<ExceptionOffers record={record} exceptions={exceptions} />
			)}
		</>
	);
}

function ExceptionOffers({ record, exceptions }: Props): JSX.Element {
	const offers: Offer[] = [];
	let refusal = '';
	for (const reach of reachesOf(record)) {
		try {
			offers.push({ reach, ...proposeException(record, reach) });
		} catch (error) {
			if (!(error instanceof FirewallError)) throw error;
			refusal = error.message;
		}
	}
	if (!offers.length) return <p class="quiet small">{refusal}</p>;

	const taken = offers.findLastIndex((offer) =>
		offer.exceptions.every((wanted) => exceptions.some((known) => isSameException(known, wanted))),
	);
	const forms = offers.slice(taken + 1).map(({ reach, permits }) => (
		<Form action="exception" values={{ record: record.seq, reach }} class="offer">
			<span>{permits}</span>
			<button>{REACHES[reach]}</button>
		</Form>
	));
	const wider = taken < 0 ? forms.slice(1) : forms;
	return (
		<div class="exception small">
			{taken < 0 ? (
				forms[0]
			) : (
				<p>
					<strong>
						The <a href={link('policy')}>policy</a> now has an exception.
					</strong>{' '}
					{offers[taken].permits}
				</p>
			)}
			{wider.length > 0 && (
				<details>
					<summary>Wider exceptions</summary>
					{wider}
				</details>
			)}
		</div>
	);
}
