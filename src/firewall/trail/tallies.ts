import type { Store } from '../../store/store';
import type { TallyRow } from '../../store/tables';
import { HOUR_MS } from './writer';

export type TallyColumn = 'hour' | 'surface' | 'agent' | 'decision' | 'rule';
export type Tally = Pick<TallyRow, 'count' | 'last_time'>;

type Sum = Partial<TallyRow> & Tally;

/** Sums verdicts. Past hours no longer change, so their sums are kept until the hour turns. */
export class Tallies {
	private readonly pastSums = new Map<string, Sum[]>();
	private pastEnd = 0;

	constructor(private readonly store: Store) {}

	async sum(columns: TallyColumn[], since: number): Promise<Sum[]> {
		const start = hourOf(since);
		// The hour before this one stays open for a replica whose clock is behind.
		const pastEnd = hourOf(Date.now()) - HOUR_MS;
		if (pastEnd !== this.pastEnd) this.pastSums.clear();
		this.pastEnd = pastEnd;

		const name = [start, pastEnd, columns].join();
		const past = this.pastSums.get(name) ?? (await this.read(columns, start, pastEnd));
		this.pastSums.set(name, past);
		const recent = await this.read(columns, Math.max(start, pastEnd), Number.MAX_SAFE_INTEGER);

		const groupOf = (sum: Sum): string => columns.map((column) => sum[column]).join('\n');
		const sums = new Map(past.map((sum) => [groupOf(sum), sum]));
		for (const sum of recent)
			sums.set(groupOf(sum), { ...sum, count: sum.count + (sums.get(groupOf(sum))?.count ?? 0) });
		return [...sums.values()];
	}

	private read(columns: TallyColumn[], start: number, end: number): Promise<Sum[]> {
		return this.store.read((db) =>
			db
				.selectFrom('tallies')
				.select(columns)
				.select(({ fn }) => [
					fn.sum<number>('count').as('count'),
					fn.max('last_time').as('last_time'),
				])
				.where('hour', '>=', start)
				.where('hour', '<', end)
				.groupBy(columns)
				.execute(),
		);
	}
}

const hourOf = (time: number): number => time - (time % HOUR_MS);
