import { sql } from 'kysely';
import type { TallyRow } from '../../store/tables';
import type { Core } from '../core';
import { toRecord, type TrailRecord } from './record';
import { verifyTrail, type Verification, type VerifyOptions } from './verify';
import { HOUR_MS } from './writer';

export interface TrailFilter {
	type?: TrailRecord['type'];
	decision?: string;
	surface?: string;
	agent?: string;
	session?: string;
	tool?: string;
	rule?: string;
	/** An event's id. */
	task?: string;
	since?: number;
	/** Records with a lower number, newest first: the default order. */
	before?: number;
	/** Records with a higher number, oldest first. */
	after?: number;
	/** Default: 50. */
	limit?: number;
}

export type Tally = Pick<TallyRow, 'count' | 'last_time'>;
type TallyColumn = 'hour' | 'surface' | 'agent' | 'decision' | 'rule';

/** Reads the trail. */
export class Trail {
	constructor(private readonly core: Core) {}

	async list(filter: TrailFilter = {}): Promise<TrailRecord[]> {
		const { since, before, after, limit = 50 } = filter;
		const { labelOf } = await this.core.settings.current();
		const rows = await this.core.store.read(async (db) => {
			let query = db.selectFrom('trail').selectAll();
			for (const column of ['type', 'decision', 'surface', 'rule', 'task'] as const) {
				if (filter[column]) query = query.where(column, '=', filter[column]);
			}
			for (const column of ['agent', 'session', 'tool'] as const) {
				if (filter[column]) query = query.where(column, '=', labelOf(filter[column]));
			}
			// A partial index serves only a query that repeats its condition to the letter.
			const isRare = filter.decision
				? filter.decision !== 'allow'
				: filter.type && filter.type !== 'verdict';
			if (isRare) query = query.where(sql<boolean>`decision <> 'allow'`);
			if (filter.rule) query = query.where(sql<boolean>`rule <> ''`);
			if (since !== undefined) {
				// Times have no index, but the tallies know where each hour's records begin.
				const earlier = await db
					.selectFrom('tallies')
					.select('first_seq')
					.where('hour', '<', since - HOUR_MS)
					.orderBy('hour', 'desc')
					.limit(1)
					.executeTakeFirst();
				query = query.where('time', '>=', since).where('seq', '>', earlier?.first_seq ?? 0);
			}
			if (before !== undefined) query = query.where('seq', '<', before);
			if (after !== undefined) query = query.where('seq', '>', after);
			return query
				.orderBy('seq', after === undefined ? 'desc' : 'asc')
				.limit(limit)
				.execute();
		});
		return rows.map(toRecord);
	}

	async get(seq: number): Promise<TrailRecord | undefined> {
		return (await this.list({ after: seq - 1, before: seq + 1 }))[0];
	}

	/** Counts of verdicts since a time, to the hour, grouped by these columns. */
	tally<Column extends TallyColumn>(
		columns: Column[],
		since = 0,
	): Promise<(Pick<TallyRow, Column> & Tally)[]> {
		const grouped: TallyColumn[] = columns;
		return this.core.store.read((db) =>
			db
				.selectFrom('tallies')
				.select(grouped)
				.select(({ fn }) => [
					fn.sum<number>('count').as('count'),
					fn.max('last_time').as('last_time'),
				])
				.where('hour', '>', since - HOUR_MS)
				.groupBy(grouped)
				.execute(),
		) as Promise<(TallyRow & Tally)[]>;
	}

	verify(options?: VerifyOptions): Promise<Verification> {
		return verifyTrail(this.core, options);
	}
}
