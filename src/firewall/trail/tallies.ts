import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY_MS, HOUR_MS } from '../../common/time';
import type { Store } from '../../store/store';
import type { TallyRow } from '../../store/tables';

export type TallyColumn = 'hour' | 'surface' | 'agent' | 'decision' | 'rule';
export type Tally = Pick<TallyRow, 'count' | 'last_time'>;

type Sum = Partial<TallyRow> & Tally;
/** Sums by the values of their columns. */
type Sums = [group: string, sum: Sum][];

/** Sums verdicts. A past day no longer changes, so the store is asked about it once. */
export class Tallies {
	private readonly pastDays = new Map<string, Sums>();

	constructor(private readonly store: Store) {}

	async sum(columns: TallyColumn[], since: number): Promise<Sum[]> {
		const totals = new Map<string, Sum>();
		for await (const sums of this.periods(columns, since)) {
			for (const [group, sum] of sums)
				totals.set(group, { ...sum, count: sum.count + (totals.get(group)?.count ?? 0) });
		}
		return [...totals.values()];
	}

	/** Oldest first: the rest of the first day, the whole days, and what is still open. */
	private async *periods(columns: TallyColumn[], since: number): AsyncGenerator<Sums> {
		// The hour before this one stays open for a replica whose clock is behind.
		const openSince = startOf(DAY_MS, Date.now() - HOUR_MS);
		let start = await this.firstHour(startOf(HOUR_MS, since));
		while (start < openSince) {
			const end = startOf(DAY_MS, start) + DAY_MS;
			const isWholeDay = end - DAY_MS >= since;
			yield await (isWholeDay
				? this.pastDay(columns, end - DAY_MS)
				: this.read(columns, start, end));
			start = end;
		}
		yield await this.read(columns, start, Number.MAX_SAFE_INTEGER);
	}

	private async pastDay(columns: TallyColumn[], day: number): Promise<Sums> {
		const name = [day, columns].join();
		if (!this.pastDays.has(name)) {
			this.pastDays.set(name, await this.read(columns, day, day + DAY_MS));
			await nextTurn();
		}
		return this.pastDays.get(name)!;
	}

	private async firstHour(since: number): Promise<number> {
		const first = await this.store.read((db) =>
			db
				.selectFrom('tallies')
				.select('hour')
				.where('hour', '>=', since)
				.orderBy('hour')
				.limit(1)
				.executeTakeFirst(),
		);
		return first?.hour ?? Number.MAX_SAFE_INTEGER;
	}

	private async read(columns: TallyColumn[], start: number, end: number): Promise<Sums> {
		const sums = await this.store.read((db) =>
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
		return sums.map((sum) => [columns.map((column) => sum[column]).join('\n'), sum]);
	}
}

const startOf = (period: number, time: number): number => time - (time % period);
