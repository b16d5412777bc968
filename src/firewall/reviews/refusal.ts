import { plainFinding } from '../../policy/decide';
import type { Judgement } from '../../policy/verdict';
import type { Release } from '../review';

const REASONS = {
	rejected: 'A reviewer rejected this, so it must not go ahead.',
	expired: 'Nobody approved this in time. Ask again if it is still needed.',
	used: 'This approval was used already. Ask again if it is needed once more.',
	unknown: 'The firewall knows no such review. Check that this is the firewall that held the item.',
} satisfies Partial<Record<Release['status'], string>>;

export type Refusal = keyof typeof REASONS;

export function refusal(status: Refusal): Judgement {
	const reason = REASONS[status];
	return {
		decision: 'block',
		riskScore: 0.8,
		reason,
		findings: [plainFinding(`review-${status}`, 'review', 'block', reason)],
	};
}
