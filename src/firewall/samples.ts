import type { FirewallEvent } from '../policy/event';
import { bulkInsert } from '../store/prepared';
import type { Queries } from '../store/store';
import type { Case } from './judge/case';
import type { Keyring } from './keyring';
import type { Workspace } from './workspace';

const MAX_SAMPLE_BYTES = 16 * 1024;
const BURST = 50;
const SAMPLES_PER_SECOND = 2;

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

/** Keeps every event of a quiet firewall, and a few a second of a busy one. */
export class Sampler {
	// Apart, so that a flood of allowed events cannot crowd out those that were stopped.
	private readonly room = { allowed: BURST, flagged: BURST };
	private refilledAt = performance.now();

	constructor(private readonly keyring: Keyring) {}

	async save(db: Queries, recorded: [seq: number, current: Case][]): Promise<void> {
		const { room } = this;
		const gained = ((performance.now() - this.refilledAt) / 1000) * SAMPLES_PER_SECOND;
		this.refilledAt = performance.now();
		for (const kind of ['allowed', 'flagged'] as const)
			room[kind] = Math.min(BURST, room[kind] + gained);

		const samples: Sample[] = [];
		for (const [seq, { original, verdict, tree }] of recorded) {
			const kind = verdict!.decision === 'allow' && !verdict!.warned ? 'allowed' : 'flagged';
			if (room[kind] < 1 || verdict!.error || tree.bytes > MAX_SAMPLE_BYTES) continue;
			room[kind]--;
			samples.push({ seq, event: { ...original, ...LEFT_OUT } });
		}
		if (!samples.length) return;
		await insertSamples(db, [
			{ seq: samples[0].seq, time: Date.now(), sealed: this.keyring.seal(samples, 'samples') },
		]);
	}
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
