import { FirewallError } from '../../common/errors';
import { failedVerdict } from '../../policy/verdict';
import { inGroups } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { ReviewRow } from '../../store/tables';
import type { Core } from '../core';
import type { Caller } from '../judge/case';
import type { Judge } from '../judge/judge';
import { afterDecisions, afterRelease } from '../outbox/callbacks';
import type { Release, Review, ReviewDecision, ReviewFilter, ReviewStatus } from '../review';
import type { Append } from '../trail/writer';
import type { Held, Outcome, ReviewView } from './hold';
import { refusal, type Refusal } from './refusal';

const MAX_NOTE_LENGTH = 4000;
const REVIEWS_PER_COMMIT = 100;
const LIGHT_COLUMNS = [
	'id',
	'task',
	'status',
	'agent',
	'session',
	'created_at',
	'expires_at',
	'decided_at',
	'claim',
	'callback_id',
	'sealed_view',
	'sealed_outcome',
] as const;

type LightRow = Pick<ReviewRow, (typeof LIGHT_COLUMNS)[number]>;

/** A review past its time counts as expired before anyone has written that down. */
const statusOf = ({
	status,
	expires_at,
}: Pick<ReviewRow, 'status' | 'expires_at'>): ReviewStatus =>
	status === 'pending' && expires_at <= Date.now() ? 'expired' : (status as ReviewStatus);

export class Reviews {
	constructor(
		private readonly core: Core,
		private readonly judge: Judge,
		/** Called when a callback may have become due. */
		private readonly onSettled: () => void,
	) {}

	async list({
		status = 'pending',
		agent,
		session,
		limit = 100,
		offset = 0,
	}: ReviewFilter = {}): Promise<Review[]> {
		const { labelOf } = await this.core.settings.current();
		const rows = await this.core.store.read((db) => {
			let query = db.selectFrom('reviews').select(LIGHT_COLUMNS).limit(limit).offset(offset);
			if (agent) query = query.where('agent', '=', labelOf(agent));
			if (session) query = query.where('session', '=', labelOf(session));
			if (status === 'decided')
				return query.where('decided_at', 'is not', null).orderBy('decided_at', 'desc').execute();
			if (status === 'pending') query = query.where('expires_at', '>', Date.now());
			return query
				.where('status', '=', status)
				.orderBy('seq', status === 'pending' ? 'asc' : 'desc')
				.execute();
		});
		return this.present(rows);
	}

	async countPending(): Promise<number> {
		const { count } = await this.core.store.read((db) =>
			db
				.selectFrom('reviews')
				.select(({ fn }) => fn.countAll<number>().as('count'))
				.where('status', '=', 'pending')
				.where('expires_at', '>', Date.now())
				.executeTakeFirstOrThrow(),
		);
		return count;
	}

	/** Why a callback or notice of the last day has not arrived, if one has not. */
	async latestDeliveryProblem(): Promise<string | undefined> {
		const row = await this.core.store.read((db) =>
			db
				.selectFrom('outbox')
				.select('problem')
				.where('state', 'in', ['sending', 'failed'])
				.where('due_at', '>', Date.now() - 86_400_000)
				.where('problem', 'is not', null)
				.orderBy('due_at', 'desc')
				.limit(1)
				.executeTakeFirst(),
		);
		return row?.problem ?? undefined;
	}

	/** With its content whole. */
	async get(id: string): Promise<Review | undefined> {
		const [review] = await this.present(await this.core.store.read((db) => rowsOf(db, [id])));
		if (!review?.contentCut) return review;
		return { ...review, content: (await this.held([id]))[0].content!, contentCut: undefined };
	}

	async status(id: string): Promise<ReviewStatus | 'unknown'> {
		const row = await this.core.store.read((db) =>
			db
				.selectFrom('reviews')
				.select(['status', 'expires_at'])
				.where('id', '=', storable(id))
				.executeTakeFirst(),
		);
		return row ? statusOf(row) : 'unknown';
	}

	async decide(id: string, { decision, reviewer, note }: ReviewDecision): Promise<Review> {
		if (decision !== 'approve' && decision !== 'reject')
			throw new FirewallError('bad_request', 'The decision must be "approve" or "reject".');
		if (note && note.length > MAX_NOTE_LENGTH)
			throw new FirewallError(
				'too_large',
				`A note may have ${MAX_NOTE_LENGTH} characters. Shorten it.`,
			);
		const { labelOf } = await this.core.settings.current();
		await this.core.trailWriter.write(async (db, append) => {
			const [row] = await rowsOf(db, [id.trim()]);
			if (!row)
				throw new FirewallError(
					'not_found',
					'There is no such review. List the pending ones to see their ids.',
				);
			if (statusOf(row) !== 'pending')
				throw new FirewallError('conflict', `Already ${statusOf(row)}`);
			const outcome = { reviewer: reviewer.slice(0, 200), note: note?.trim() || undefined };
			await this.settle(
				db,
				append,
				[row],
				decision === 'approve' ? 'approved' : 'rejected',
				outcome,
				labelOf(reviewer),
			);
			await afterDecisions(db, [row]);
		});
		this.onSettled();
		return (await this.get(id.trim()))!;
	}

	async release(ids: string[], claim: string, caller: Caller = {}): Promise<Release[]> {
		const releases: Release[] = [];
		try {
			const claimKey = this.core.keyring.digest('claim', claim);
			const { labelOf } = await this.core.settings.current();
			const rows = await this.claim(
				ids,
				claimKey,
				caller.agent === undefined ? undefined : labelOf(caller.agent),
			);
			for (const group of inGroups(ids, REVIEWS_PER_COMMIT))
				releases.push(...(await this.releaseClaimed(group, rows, claimKey, caller)));
		} catch (error) {
			for (const reviewId of ids.slice(releases.length))
				releases.push({ reviewId, status: 'unknown', verdict: failedVerdict(error) });
		}
		return releases;
	}

	/** Writes down the expiry of overdue reviews, which sends their callbacks. True if more may be left. */
	async expireOverdue(): Promise<boolean> {
		const overdue = (db: Queries, limit: number): Promise<LightRow[]> =>
			db
				.selectFrom('reviews')
				.select(LIGHT_COLUMNS)
				.where('status', '=', 'pending')
				.where('expires_at', '<=', Date.now())
				.limit(limit)
				.execute();
		if (!(await this.core.store.read((db) => overdue(db, 1))).length) return false;
		await this.core.trailWriter.write(async (db, append) => {
			const rows = await overdue(db, REVIEWS_PER_COMMIT);
			await this.settle(db, append, rows, 'expired', {});
			await afterDecisions(db, rows);
		});
		return true;
	}

	/** One transaction for all, so that no callback is sent for a part of them. */
	private async claim(
		ids: string[],
		claim: string,
		onlyAgent?: string,
	): Promise<Map<string, LightRow>> {
		const found = await this.core.trailWriter.write(async (db, append) => {
			const all: LightRow[] = [];
			for (const group of inGroups([...new Set(ids)])) {
				const rows = (await rowsOf(db, group)).filter(
					({ agent }) => onlyAgent === undefined || agent === onlyAgent,
				);
				await this.settle(
					db,
					append,
					rows.filter(({ status }) => status === 'pending'),
					'expired',
					{},
				);
				const unclaimed = rows.filter((row) => row.claim === null).map(({ id }) => id);
				if (unclaimed.length)
					await db.updateTable('reviews').set({ claim }).where('id', 'in', unclaimed).execute();
				all.push(...rows);
			}
			await afterRelease(
				db,
				all.filter((row) => row.claim === null),
			);
			return all;
		});
		this.onSettled();
		return new Map(found.map((row) => [row.id, row]));
	}

	private async releaseClaimed(
		ids: string[],
		rows: Map<string, LightRow>,
		claim: string,
		caller: Caller,
	): Promise<Release[]> {
		const releases = ids.map((reviewId) => {
			const row = rows.get(reviewId);
			const used = row?.status === 'approved' && (row.claim ?? claim) !== claim;
			const status = used ? 'used' : ((row?.status as ReviewStatus | undefined) ?? 'unknown');
			// An id that is named twice is released once.
			if (row && !used) rows.set(reviewId, { ...row, claim: 'named twice' });
			return { reviewId, status, ...(row && this.outcomeOf(row)) } as Release;
		});
		const approvedReviews = releases
			.filter(({ status }) => status === 'approved')
			.map(({ reviewId }) => reviewId);
		// Judged again, as a block rule or the kill switch may have come since.
		const events = (await this.held(approvedReviews)).map(({ event }, index) => ({
			...event,
			id: `release:${this.core.keyring.digest(approvedReviews[index])}`,
		}));
		const verdicts = await this.judge(events, { ...caller, approvedReviews });
		for (const release of releases)
			release.verdict =
				release.status === 'approved' ? verdicts.shift()! : refusal(release.status as Refusal);
		return releases;
	}

	private async settle(
		db: Queries,
		append: Append,
		rows: LightRow[],
		status: ReviewStatus,
		outcome: Outcome,
		by?: string,
	): Promise<void> {
		const { keyring } = this.core;
		for (const row of rows) {
			const change = {
				status,
				decided_at: Date.now(),
				sealed_outcome: keyring.seal(outcome, `outcome ${row.id}`),
			};
			await db.updateTable('reviews').set(change).where('id', '=', row.id).execute();
			Object.assign(row, change);
			const { tool, surface, kind } = keyring.open<ReviewView>(row.sealed_view, `view ${row.id}`);
			append({
				type: 'review',
				decision: status,
				surface,
				agent: row.agent,
				session: row.session,
				tool,
				detail: { kind, review: row.id, by },
			});
		}
	}

	private async held(ids: string[]): Promise<Held[]> {
		if (!ids.length) return [];
		const rows = await this.core.store.read((db) =>
			db.selectFrom('reviews').select(['id', 'sealed_held']).where('id', 'in', ids).execute(),
		);
		const sealed = new Map(rows.map((row) => [row.id, row.sealed_held]));
		return ids.map((id) => this.core.keyring.open<Held>(sealed.get(id)!, `held ${id}`));
	}

	private outcomeOf({ id, sealed_outcome }: LightRow): Outcome {
		return sealed_outcome ? this.core.keyring.open<Outcome>(sealed_outcome, `outcome ${id}`) : {};
	}

	private async present(rows: LightRow[]): Promise<Review[]> {
		const callbackIds = [...new Set(rows.flatMap(({ callback_id }) => callback_id ?? []))];
		const callbacks = callbackIds.length
			? await this.core.store.read((db) =>
					db
						.selectFrom('outbox')
						.select(['id', 'state', 'attempts', 'problem'])
						.where('id', 'in', callbackIds)
						.execute(),
				)
			: [];
		const iso = (time: number): string => new Date(time).toISOString();
		return rows.map((row) => {
			const callback = callbacks.find(({ id }) => id === row.callback_id);
			return {
				id: row.id,
				taskId: row.task,
				status: statusOf(row),
				agent: row.agent,
				session: row.session,
				...this.core.keyring.open<ReviewView>(row.sealed_view, `view ${row.id}`),
				createdAt: iso(row.created_at),
				expiresAt: iso(row.expires_at),
				decidedAt: row.decided_at ? iso(row.decided_at) : undefined,
				...this.outcomeOf(row),
				callback: callback && {
					state: callback.state,
					attempts: callback.attempts,
					problem: callback.problem ?? undefined,
				},
			};
		});
	}
}

/** PostgreSQL refuses a NUL, which no id has. */
const storable = (id: string): string => id.replaceAll('\0', '?');

function rowsOf(db: Queries, ids: string[]): Promise<LightRow[]> {
	return db
		.selectFrom('reviews')
		.select(LIGHT_COLUMNS)
		.where('id', 'in', ids.map(storable))
		.execute();
}
