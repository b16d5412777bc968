import { finishInTurns, type Work } from '../../common/work';
import { failedReleases } from '../../firewall/review';
import type { FirewallEvent } from '../../policy/event';
import { failedVerdict, type Verdict } from '../../policy/verdict';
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
			if (!events.length) return [];
			const verdicts = await dialect()
				.then((server) => server.judge(events))
				.catch((error: unknown) => events.map(() => failedVerdict(error)));
			if (verdicts.some(isOutage)) await refuseUnfit(events, verdicts);
			return verdicts;
		},
		listReviews: async (filter) => (await dialect()).listReviews(filter),
		reviewStatus: async (id) => (await dialect()).reviewStatus(id),
		decideReview: async (id, decision) => (await dialect()).decideReview(id, decision),
		releaseReviews: (ids, claim) =>
			dialect()
				.then((server) => server.releaseReviews(ids, claim))
				.catch((error: unknown) => failedReleases(ids, error)),
		close: async () => undefined,
	};
}

const isOutage = ({ error }: Verdict): boolean => error?.code === 'unavailable';

/** Fail-open lets an outage pass, so an item that the server would have refused must say so. */
async function refuseUnfit(events: FirewallEvent[], verdicts: Verdict[]): Promise<void> {
	const { readTree } = await import('../../firewall/judge/read');
	function* check(): Work<void> {
		for (const [index, event] of events.entries()) {
			try {
				if (isOutage(verdicts[index])) yield* readTree(event);
			} catch (error) {
				verdicts[index] = failedVerdict(error);
			}
			yield;
		}
	}
	await finishInTurns(check());
}
