import type { Scan } from './scan';

/** All that a decision rests on, besides the event and the policy. */
export interface Facts {
	scan: Scan;
	now: number;
	paused: boolean;
	/** The agent's kill switch is on. */
	suspended: boolean;
	/** Tokens that could not be restored. */
	unresolved: string[];
	untrustedDestination?: { path: string; source: string };
	/** The firewall's own folder. */
	protectedPaths: readonly string[];
	/** The names as the trail shows them, which exceptions may use. */
	shownAs: { agent: string; session: string; tool: string };
	/** The keyed hash of the content, as the trail shows it. */
	digest: string;
	/** For an injection, a hash that leaves out the ids of tokens, which differ from run to run. */
	wording?: string;
	safePath(path: string): string;
}
