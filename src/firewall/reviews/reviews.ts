import { FirewallError } from '../../common/errors';
import type { Queries } from '../../store/store';
import type { Core } from '../core';
import type { Caller } from '../judge/case';
import type { Judge } from '../judge/judge';
import { afterDecisions } from '../outbox/callbacks';
import { latestProblem } from '../outbox/status';
import {
	checkDecision,
	type Release,
	type Review,
	type ReviewDecision,
	type ReviewFilter,
	type ReviewStatus,
} from '../review';
import { present } from './present';
import { Releaser } from './release';
import {
	heldOf,
	LIGHT_COLUMNS,
	REVIEWS_PER_COMMIT,
	rowsOf,
	settle,
	statusOf,
	storable,
	type LightRow,
} from './rows';

const MAX_NOTE_LENGTH = 4000;

export class Reviews {
	private readonly releaser: Releaser;

	constructor(
		private readonly core: Core,
		judge: Judge,
		/** Called when a callback may have become due. */
		private readonly onSettled: () => void,
	) {
		this.releaser = new Releaser(core, judge, onSettled);
	}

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
		return present(this.core, rows);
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
	latestDeliveryProblem(): Promise<string | undefined> {
		return this.core.store.read(latestProblem);
	}

	/** With its content whole. */
	async get(id: string): Promise<Review | undefined> {
		const [review] = await present(this.core, await this.core.store.read((db) => rowsOf(db, [id])));
		if (!review?.contentCut) return review;
		return {
			...review,
			content: (await heldOf(this.core, [id]))[0].content!,
			contentCut: undefined,
		};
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
		checkDecision(decision);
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
			await settle(
				db,
				this.core.keyring,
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

	release(ids: string[], claim: string, caller?: Caller): Promise<Release[]> {
		return this.releaser.release(ids, claim, caller);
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
			await settle(db, this.core.keyring, append, rows, 'expired', {});
			await afterDecisions(db, rows);
		});
		return true;
	}
}
