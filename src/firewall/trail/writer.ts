import { sql } from 'kysely';
import { HOUR_MS } from '../../common/time';
import { bulkInsert, prepared } from '../../store/prepared';
import type { Queries } from '../../store/store';
import type { TallyRow, TrailRow } from '../../store/tables';
import type { Workspace } from '../workspace';
import { GENESIS, hashRecord, readCheckpoint, signCheckpoint, type ChainPosition } from './chain';
import type { NewRecord } from './record';

/** Adds a record to the transaction and gives its number. */
export type Append = (record: NewRecord) => number;

const readHead = prepared((db) => db.selectFrom('state').select('head'));
const writeHead = prepared((db, head: string) => db.updateTable('state').set({ head }));
const insertRecords = bulkInsert('trail');
const addTallies = bulkInsert('tallies', (insert) =>
	insert.onConflict((conflict) =>
		conflict.columns(['hour', 'surface', 'agent', 'decision', 'rule']).doUpdateSet({
			count: sql`tallies.count + excluded.count`,
			last_time: sql`excluded.last_time`,
		}),
	),
);

export class TrailWriter {
	private ownHead?: { stored: string; position: ChainPosition };

	constructor(private readonly workspace: Workspace) {}

	/** One transaction: the change and its records are committed together, under a new signature. */
	write<Result>(change: (db: Queries, append: Append) => Promise<Result>): Promise<Result> {
		const { store, keyring } = this.workspace;
		return store.write(async (db) => {
			const [{ head }] = await readHead(db);
			const signed =
				head === this.ownHead?.stored
					? this.ownHead.position
					: readCheckpoint(keyring, 'head', head);
			let last = signed ?? (await lastRecord(db));

			const time = Date.now();
			const rows: TrailRow[] = [];
			const append: Append = ({
				type,
				decision,
				surface = '',
				agent = '',
				session = '',
				tool = '',
				rule = '',
				task = null,
				detail,
			}) => {
				const row = {
					seq: last.seq + 1,
					time,
					type,
					decision,
					surface,
					agent,
					session,
					tool,
					rule,
					task,
					detail: JSON.stringify(detail),
					hash: '',
				};
				row.hash = hashRecord(last.hash, row);
				rows.push(row);
				last = row;
				return row.seq;
			};
			// Signing on in silence would vouch for whatever was rewritten.
			if (!signed)
				append({
					type: 'break',
					decision: 'altered',
					detail: { reason: 'The signed head of the trail was altered.' },
				});

			const result = await change(db, append);
			if (rows.length) {
				await insertRecords(db, rows);
				await addTallies(db, tally(rows));
				const position = signCheckpoint(keyring, 'head', last);
				this.ownHead = { stored: JSON.stringify(position), position };
				await writeHead(db, this.ownHead.stored);
			}
			return result;
		});
	}
}

async function lastRecord(db: Queries): Promise<ChainPosition> {
	return (
		(await db
			.selectFrom('trail')
			.select(['seq', 'hash'])
			.orderBy('seq', 'desc')
			.limit(1)
			.executeTakeFirst()) ?? GENESIS
	);
}

function tally(rows: TrailRow[]): TallyRow[] {
	const tallies = new Map<string, TallyRow>();
	for (const { seq, time, type, surface, agent, decision, rule } of rows) {
		if (type !== 'verdict') continue;
		const key = `${surface}\n${agent}\n${decision}\n${rule}`;
		const known = tallies.get(key);
		if (known) known.count++;
		else
			tallies.set(key, {
				hour: time - (time % HOUR_MS),
				surface,
				agent,
				decision,
				rule,
				count: 1,
				first_seq: seq,
				last_time: time,
			});
	}
	return [...tallies.values()];
}
