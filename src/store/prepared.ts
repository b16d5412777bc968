import { CompiledQuery, type Compilable, type InsertQueryBuilder, type InsertResult } from 'kysely';
import type { Queries } from './backend';
import type { Tables } from './tables';

// Building a query costs more than running it, so those on the per-item path are built once.

const ROWS_PER_INSERT = 50;

/** `build` must use its parameters once each, in order, and no other values. */
export function prepared<Parameters extends unknown[], Row>(
	build: (db: Queries, ...parameters: Parameters) => Compilable<Row>,
): (db: Queries, ...parameters: Parameters) => Promise<Row[]> {
	const textByDialect = new Map<unknown, string>();
	return async (db, ...parameters) => {
		const dialect = db.getExecutor().adapter.constructor;
		if (!textByDialect.has(dialect))
			textByDialect.set(dialect, build(db, ...parameters).compile().sql);
		return (await db.executeQuery<Row>(CompiledQuery.raw(textByDialect.get(dialect)!, parameters)))
			.rows;
	};
}

/** The same for a query whose only values are one list. */
export function preparedForList<Item, Row>(
	build: (db: Queries, list: Item[]) => Compilable<Row>,
): (db: Queries, list: Item[]) => Promise<Row[]> {
	const bySize: ((db: Queries, ...list: Item[]) => Promise<Row[]>)[] = [];
	return (db, list) =>
		(bySize[list.length] ??= prepared((queries, ...items: Item[]) => build(queries, items)))(
			db,
			...list,
		);
}

type Insert<Table extends keyof Tables> = InsertQueryBuilder<Tables, Table, InsertResult>;

/** Inserts any number of rows, which must all list their columns in the same order. */
export function bulkInsert<Table extends keyof Tables>(
	table: Table,
	finish: (insert: Insert<Table>) => Insert<Table> = (insert) => insert,
): (db: Queries, rows: Tables[Table][]) => Promise<void> {
	const bySize: ((db: Queries, ...values: unknown[]) => Promise<unknown>)[] = [];
	return async (db, rows) => {
		for (const group of inGroups(rows, ROWS_PER_INSERT)) {
			const values: unknown[] = [];
			for (const row of group) for (const column in row) values.push(row[column]);
			bySize[group.length] ??= insertOf(table, finish, group.length, Object.keys(group[0]));
			await bySize[group.length](db, ...values);
		}
	};
}

function insertOf<Table extends keyof Tables>(
	table: Table,
	finish: (insert: Insert<Table>) => Insert<Table>,
	size: number,
	columns: string[],
): (db: Queries, ...values: unknown[]) => Promise<unknown> {
	const blankRow = Object.fromEntries(columns.map((column) => [column, ''])) as never;
	return prepared((db) => finish(db.insertInto(table).values(Array<never>(size).fill(blankRow))));
}

/** Splits a list so that no query has more parameters than a database takes. */
export function* inGroups<Item>(items: readonly Item[], size = 500): Generator<Item[]> {
	for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
