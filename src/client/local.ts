import type { Firewall } from '../firewall/firewall';
import type { Caller } from '../firewall/judge/case';
import { failedReleases } from '../firewall/review';
import { failedVerdict } from '../policy/verdict';
import type { FirewallClient } from './client';

/** A client for a firewall in this process. Given a function, it asks for the firewall on each call. */
export function localClient(
	source: Firewall | (() => Promise<Firewall>),
	caller: Caller = {},
): FirewallClient {
	const open = async (): Promise<Firewall> => (typeof source === 'function' ? source() : source);
	return {
		judge: (events) =>
			open().then(
				(firewall) => firewall.judge(events, caller),
				(error: unknown) => events.map(() => failedVerdict(error)),
			),
		listReviews: async (filter) => (await open()).reviews.list(filter),
		reviewStatus: async (id) => (await open()).reviews.status(id),
		decideReview: async (id, decision) => (await open()).reviews.decide(id, decision),
		releaseReviews: (ids, claim) =>
			open().then(
				(firewall) => firewall.reviews.release(ids, claim, caller),
				(error: unknown) => failedReleases(ids, error),
			),
		close: async () => undefined,
	};
}
