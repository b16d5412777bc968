import type { Firewall } from '../../firewall/firewall';
import type { Tally } from '../../firewall/trail/tallies';
import type { TallyRow } from '../../store/tables';
import { startOf } from './periods';

interface Counts {
	hours: (Pick<TallyRow, 'hour' | 'decision'> & Tally)[];
	sources: (Pick<TallyRow, 'agent' | 'rule'> & Tally)[];
}

/** What the overview shows. */
export async function countsSince({ trail }: Firewall, since: number): Promise<Counts> {
	return {
		hours: await trail.tally(['hour', 'decision'], since),
		sources: await trail.tally(['agent', 'rule'], since),
	};
}

/** Has the past days summed in the background, so that no page waits for them. */
export function countAhead(firewall: Firewall): void {
	// A page that needs the counts meets the same failure, and shows it.
	void Promise.allSettled([countsSince(firewall, startOf('month')!), firewall.agents.list()]);
}
