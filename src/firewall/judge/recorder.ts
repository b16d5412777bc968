import { setImmediate as nextTurn } from 'node:timers/promises';
import { FirewallError } from '../../common/errors';
import { idSequence } from '../../common/ids';
import { failedVerdict } from '../../policy/verdict';
import { inGroups, preparedForList } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { Core } from '../core';
import { saveMemories } from '../origins';
import { queueNotices } from '../outbox/notices';
import { applyApproval, HoldWriter } from '../reviews/hold-writer';
import { Sampler } from '../samples';
import type { Settings } from '../settings';
import type { NewRecord, RecordDetail } from '../trail/record';
import type { Append } from '../trail/writer';
import { saveTokens, type VaultEntry } from '../vault/vault';
import type { Case } from './case';

const CASES_PER_COMMIT = 250;
const TOKENS_PER_COMMIT = 1500;
const FINDINGS_PER_RECORD = 20;

export interface Batch {
	cases: Case[];
	tokens: VaultEntry[];
	settings: Settings;
}

type Waiting = Batch & { resolve(): void; reject(error: unknown): void };
type Earlier = { decision: string; detail: RecordDetail };

const recordsOfTasks = preparedForList((db, ids: string[]) =>
	db.selectFrom('trail').select(['task', 'decision', 'detail']).where('task', 'in', ids),
);

/** Commits verdicts. Batches that arrive together share one transaction and one signature. */
export class Recorder {
	private readonly queue: Waiting[] = [];
	private draining = false;

	private readonly sampler: Sampler;

	constructor(private readonly core: Core) {
		this.sampler = new Sampler(core.keyring);
	}

	async record(batch: Batch): Promise<void> {
		// Tokens that no record follows do no harm, so a great many can go ahead in pieces.
		while (batch.tokens.length > TOKENS_PER_COMMIT) {
			await this.core.store.write((db) =>
				saveTokens(db, this.core.keyring, batch.tokens.splice(-TOKENS_PER_COMMIT), expiryOf(batch)),
			);
			await nextTurn();
		}
		return new Promise((resolve, reject) => {
			this.queue.push({ ...batch, resolve, reject });
			if (!this.draining) void this.drain();
		});
	}

	private async drain(): Promise<void> {
		this.draining = true;
		while (this.queue.length) {
			await nextTurn();
			let cases = 0;
			let tokens = 0;
			const overflow = this.queue.findIndex(
				(batch, index) =>
					((cases += batch.cases.length) > CASES_PER_COMMIT ||
						(tokens += batch.tokens.length) > TOKENS_PER_COMMIT) &&
					index > 0,
			);
			const batches = this.queue.splice(0, overflow < 0 ? Infinity : overflow);
			try {
				await this.core.trailWriter.write((db, append) => this.commit(db, append, batches));
				for (const { resolve } of batches) resolve();
			} catch (error) {
				// Those behind would each wait for the same failure.
				for (const { reject } of [...batches, ...this.queue.splice(0)]) reject(error);
			}
		}
		this.draining = false;
	}

	private async commit(db: Queries, append: Append, batches: Batch[]): Promise<void> {
		const { keyring } = this.core;
		const earlier = await earlierRecords(
			db,
			batches.flatMap(({ cases }) => cases),
		);
		const holds = new HoldWriter(db, keyring);
		const nextId = idSequence();
		const recorded: [seq: number, current: Case][] = [];

		for (const { cases, settings } of batches) {
			const firstOwn = recorded.length;
			for (const current of cases) {
				const givenId = current.verdict!.error ? undefined : current.event.id;
				if (current.approvedReview) applyApproval(current.verdict!, current.approvedReview);
				if (givenId && earlier.has(givenId) && replay(current, earlier.get(givenId)!)) continue;

				const verdict = current.verdict!;
				verdict.id = (!verdict.error && givenId) || nextId();
				const opens = current.hold && !verdict.error && (await holds.join(current));
				const record = recordOf(current, settings);
				const seq = append(record);
				if (opens) await holds.open(current, seq);
				if (givenId === verdict.id) earlier.set(givenId, record);
				recorded.push([seq, current]);
			}
			if (settings.policy.notify.length) {
				await queueNotices(
					db,
					keyring,
					settings.policy,
					recorded.slice(firstOwn).map(([, current]) => current),
				);
			}
		}

		await holds.save();
		// Batches under different policies can give their tokens different lives.
		for (const settings of new Set(batches.map((batch) => batch.settings))) {
			const own = batches.filter((batch) => batch.settings === settings);
			await saveTokens(db, keyring, distinctTokens(own), expiryOf(own[0]));
		}
		if (!recorded.length) return;
		const memories = recorded.flatMap(([, { memory }]) => memory ?? []);
		await saveMemories(db, keyring, memories, recorded[0][0], expiryOf(batches[0]));
		await this.sampler.save(db, recorded);
	}
}

async function earlierRecords(db: Queries, cases: Case[]): Promise<Map<string, Earlier>> {
	const earlier = new Map<string, Earlier>();
	for (const ids of inGroups(
		cases.flatMap(({ event, verdict }) => (verdict!.error ? [] : (event.id ?? []))),
	)) {
		for (const { task, decision, detail } of await recordsOfTasks(db, ids))
			earlier.set(task!, { decision, detail: JSON.parse(detail) as RecordDetail });
	}
	return earlier;
}

/** True if this is a retry, which needs no record. Any other reuse of an id is refused. */
function replay(current: Case, { decision, detail }: Earlier): boolean {
	const verdict = current.verdict!;
	if (decision === 'allow' && detail.review) applyApproval(verdict, detail.review);
	const sameContent = detail.digest === current.digest;
	if (sameContent && verdict.decision === (decision === 'warned' ? 'allow' : decision)) {
		Object.assign(verdict, { id: current.event.id, reviewId: detail.review, replayed: true });
		return true;
	}
	const cause = sameContent ? 'under other rules' : 'with other content';
	current.verdict = failedVerdict(
		new FirewallError('conflict', `This task id was judged before, ${cause}. Use a new id.`),
	);
	return false;
}

function expiryOf({ settings }: Batch): number {
	return Math.round(Date.now() + settings.policy.tokenLifeMs);
}

function distinctTokens(batches: Batch[]): VaultEntry[] {
	if (batches.length === 1) return batches[0].tokens;
	return [
		...new Map(
			batches.flatMap(({ tokens }) => tokens).map((entry) => [entry[0] + entry[1], entry]),
		).values(),
	];
}

function recordOf(
	{ event, verdict, shownAs, digest, wording, summary, masked, restoration }: Case,
	{ labelOf }: Settings,
): NewRecord {
	const { id, decision, warned, findings, reason, riskScore, reviewId, error } = verdict!;
	const flagged = findings.find(({ action }) =>
		decision === 'allow' ? action !== 'allow' : action === decision,
	);
	const label = (name: unknown): string | undefined =>
		name && typeof name === 'string' ? labelOf(name) : undefined;
	return {
		type: 'verdict',
		decision: decision === 'allow' && warned ? 'warned' : decision,
		surface: label(event.surface),
		agent: shownAs.agent,
		session: shownAs.session,
		tool: shownAs.tool,
		rule: flagged?.rule,
		task: id,
		detail: {
			kind: error?.code === 'bad_request' ? undefined : event.kind,
			risk: riskScore,
			reason: flagged && reason,
			findings: findings.length
				? findings.slice(0, FINDINGS_PER_RECORD).map(({ rule, action, category, path, type }) => ({
						rule,
						action,
						category: action === 'allow' ? undefined : category,
						path: path || undefined,
						type,
					}))
				: undefined,
			summary,
			digest,
			wording,
			warned,
			singleRun: (flagged && event.singleRun === true) || undefined,
			review: reviewId,
			masked: masked?.masked,
			restored: decision === 'allow' ? restoration?.count : undefined,
			purpose: label(event.purpose),
			destination: label(event.destination),
		},
	};
}
