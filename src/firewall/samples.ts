import type { FirewallEvent } from '../policy/event';
import { bulkInsert } from '../store/prepared';
import type { Queries } from '../store/store';
import type { Case } from './judge/case';
import type { Keyring } from './keyring';
import type { Workspace } from './workspace';

const MAX_SAMPLE_BYTES = 16 * 1024;
const ALLOWED_PER_COMMIT = 5;
const FLAGGED_PER_COMMIT = 25;

/** A recent event, kept encrypted for a few days so that a new policy can be tried on it. */
export interface Sample {
	/** Its record in the trail. */
	seq: number;
	event: FirewallEvent;
}

// Large, or of no use to a trial.
const LEFT_OUT = Object.fromEntries(
	['id', 'carried', 'userInput', 'knownValues', 'otherScopes', 'otherSessions', 'review'].map(
		(name) => [name, undefined],
	),
);

const insertSamples = bulkInsert('samples', (insert) =>
	insert.onConflict((conflict) => conflict.doNothing()),
);

export async function saveSamples(
	db: Queries,
	keyring: Keyring,
	recorded: [seq: number, current: Case][],
): Promise<void> {
	const room = { allowed: ALLOWED_PER_COMMIT, flagged: FLAGGED_PER_COMMIT };
	const samples: Sample[] = [];
	for (const [seq, { original, verdict, tree }] of recorded) {
		if (verdict!.error || tree.bytes > MAX_SAMPLE_BYTES) continue;
		if (room[verdict!.decision === 'allow' && !verdict!.warned ? 'allowed' : 'flagged']-- <= 0)
			continue;
		samples.push({ seq, event: { ...original, ...LEFT_OUT } });
	}
	if (samples.length)
		await insertSamples(db, [
			{ seq: samples[0].seq, time: Date.now(), sealed: keyring.seal(samples, 'samples') },
		]);
}

/** Newest first. */
export async function recentSamples(
	{ store, keyring }: Workspace,
	limit: number,
): Promise<Sample[]> {
	const samples: Sample[] = [];
	for (let before = Number.MAX_SAFE_INTEGER; samples.length < limit;) {
		const rows = await store.read((db) =>
			db
				.selectFrom('samples')
				.selectAll()
				.where('seq', '<', before)
				.orderBy('seq', 'desc')
				.limit(50)
				.execute(),
		);
		if (!rows.length) break;
		for (const { sealed } of rows)
			samples.push(...keyring.open<Sample[]>(sealed, 'samples').reverse());
		before = rows.at(-1)!.seq;
	}
	return samples.slice(0, limit);
}
