import { randomBytes } from 'node:crypto';
import { finish } from '../common/work';
import { findInSlices } from '../detect/slices';
import type { Span } from '../detect/span';
import type { FirewallEvent } from '../policy/event';
import type { PolicyTest } from '../policy/schema';
import type { Verdict } from '../policy/verdict';
import { judgeEvents } from './judge/judge';
import { Keyring } from './keyring';
import { withDocuments, type Settings } from './settings';
import type { Reading } from './workspace';

/** Judging that records nothing. A pause is ignored, so that it shows what the policy itself does. */
export interface Trial {
	judge(events: FirewallEvent[]): Promise<Verdict[]>;
	findSensitive(text: string): Span[];
	/** The policy's own examples. */
	tests: PolicyTest[];
}

type Stored = Parameters<typeof withDocuments>[1] & Pick<Settings, 'documents'>;

/** With `policyText`, that policy stands in place of the stored one. */
export async function trialOf(
	workspace: Reading,
	stored: Stored,
	policyText?: string,
): Promise<Trial> {
	const documents =
		policyText === undefined
			? stored.documents
			: [await (await import('../policy/parse')).parsePolicy(policyText)];
	const settings = await withDocuments(workspace.keyring, { ...stored, pausedUntil: 0 }, documents);
	return {
		judge: (events) =>
			judgeEvents(events, {
				workspace,
				settings: async () => settings,
				record: async () => undefined,
			}),
		tests: documents.flatMap(({ tests }) => tests ?? []),
		findSensitive: (text) => finish(findInSlices(text, (slice) => settings.finders.full(slice))),
	};
}

/** As with a new store, which need not be made for it. */
export function trialWithoutStore(home: string, policyText?: string): Promise<Trial> {
	const keyring = new Keyring(randomBytes(32).toString('hex'));
	const empty = {
		revision: 0,
		pausedUntil: 0,
		registeredSecrets: [],
		suspendedAgents: new Set<string>(),
		documents: [{}],
	};
	return trialOf({ home, keyring }, empty, policyText);
}
