import type { ContentTree } from '../../detect/content-tree';
import type { FirewallEvent } from '../../policy/event';
import type { Facts } from '../../policy/facts';
import type { Destination } from '../../policy/origins/destinations';
import type { Scan } from '../../policy/scan';
import type { Rewritten, Verdict } from '../../policy/verdict';
import type { Memory } from '../origins';
import type { Hold } from '../reviews/hold';
import type { Restoration } from '../vault/restore';
import type { TokenValue } from '../vault/vault';

/** One event on its way to a verdict. Each step fills in more; one that fails sets `verdict`. */
export interface Case {
	/** As the caller gave it. */
	readonly original: FirewallEvent;
	/** With its tokens restored. */
	event: FirewallEvent;
	tree: ContentTree;
	shownAs: Facts['shownAs'];
	/** The approved review that this case is the release of. */
	approvedReview?: string;
	/** Values that are sensitive whatever they look like, by their tokens. */
	known: Map<string, TokenValue>;
	restoration?: Restoration;
	scan?: Scan;
	destinations?: Destination[];
	untrustedDestination?: Facts['untrustedDestination'];
	memory?: Memory;
	digest?: string;
	wording?: Facts['wording'];
	summary?: string;
	/** Given with any decision. */
	masked?: Rewritten;
	hold?: Hold;
	verdict?: Verdict;
}

/** Who asks, where that limits what they may do. */
export interface Caller {
	/** A policy document that is laid over the stored one. */
	overlay?: string;
	/** For an agent key: every event counts as this agent's, and nothing is restored. */
	agent?: string;
}
