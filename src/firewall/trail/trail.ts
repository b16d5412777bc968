import { sql } from 'kysely';
import { HOUR_MS } from '../../common/time';
import type { TallyRow } from '../../store/tables';
import type { Core } from '../core';
import { toRecord, type TrailRecord } from './record';
import { Tallies, type Tally, type TallyColumn } from './tallies';
import { verifyTrail, type Verification, type VerifyOptions } from './verify';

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

// By how few records share one value.
const SEARCHED = [
	'task',
	'session',
	'type',
	'rule',
	'decision',
	'agent',
	'tool',
	'surface',
] as const;
/** The values that most records have, which their columns' indexes leave out. */
const USUAL: Record<string, string | undefined> = { type: 'verdict', rule: '', decision: 'allow' };
const LABELLED = new Set(['agent', 'session', 'tool']);

/** Reads the trail. */
export class Trail {
	private readonly tallies: Tallies;

	constructor(private readonly core: Core) {
		this.tallies = new Tallies(core.store);
	}

	async list(filter: TrailFilter = {}): Promise<TrailRecord[]> {
		const { since, before, after, limit = 50 } = filter;
		const { labelOf } = await this.core.settings.current();
		const rows = await this.core.store.read(async (db) => {
			let query = db.selectFrom('trail').selectAll();
			const given = SEARCHED.filter((column) => filter[column]);
			const leading = given.find((column) => filter[column] !== USUAL[column]);
			for (const column of given) {
				const value = LABELLED.has(column) ? labelOf(filter[column]) : filter[column]!;
				// SQLite has no statistics to choose an index by, and uses none for an expression.
				const left = column === leading ? sql.ref(column) : sql`${sql.ref(column)} || ''`;
				query = query.where(left, '=', value);
			}
			// A partial index serves only a query that repeats its condition to the letter.
			if (leading && USUAL[leading] !== undefined)
				query = query.where(leading, '<>', sql.lit(USUAL[leading]));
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
		return this.tallies.sum(columns, since) as Promise<(TallyRow & Tally)[]>;
	}

	verify(options?: VerifyOptions): Promise<Verification> {
		return verifyTrail(this.core, options);
	}
}
