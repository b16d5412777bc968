import { failedVerdict } from '../../policy/verdict';
import type { FirewallClient } from '../client';
import type { OpenOptions } from '../open';

/** A client for one kind of server. Unlike a `FirewallClient`, it may reject in any method. */
export type Dialect = Omit<FirewallClient, 'close'>;

/** A client for the firewall at a URL. It loads nothing and calls nobody until it is used. */
export function remoteClient(options: OpenOptions): FirewallClient {
	let find: (() => Promise<Dialect>) | undefined;
	const dialect = async (): Promise<Dialect> => {
		find ??= (await import('./dialects')).dialectFinder(options);
		return find();
	};
	return {
		judge: async (events) => {
			try {
				return events.length ? await (await dialect()).judge(events) : [];
			} catch (error) {
				return events.map(() => failedVerdict(error));
			}
		},
		listReviews: async (filter) => (await dialect()).listReviews(filter),
		reviewStatus: async (id) => (await dialect()).reviewStatus(id),
		decideReview: async (id, decision) => (await dialect()).decideReview(id, decision),
		releaseReviews: async (ids, claim) => {
			try {
				return await (await dialect()).releaseReviews(ids, claim);
			} catch (error) {
				return ids.map((reviewId) => ({
					reviewId,
					status: 'unknown',
					verdict: failedVerdict(error),
				}));
			}
		},
		close: async () => undefined,
	};
}
