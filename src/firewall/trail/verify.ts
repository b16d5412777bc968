import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Store } from '../../store/store';
import type { TrailRow } from '../../store/tables';
import type { Workspace } from '../workspace';
import {
	checkpointMessage,
	GENESIS,
	hashRecord,
	readCheckpoint,
	type ChainPosition,
	type Checkpoint,
} from './chain';

const PAGE_SIZE = 2000;

export interface Verification {
	valid: boolean;
	/** How many records were found in order. */
	records: number;
	problem?: string;
	/** The signed end of the chain. Kept elsewhere, it later shows whether the end was cut off. */
	checkpoint?: Checkpoint;
}

export interface VerifyOptions {
	/** An earlier checkpoint that the chain must still run through. */
	checkpoint?: Checkpoint;
	/** Check only what follows this position, which an earlier check vouches for. */
	after?: ChainPosition;
	onProgress?(checked: number, total: number): void;
}

/** What is wrong with a record that should follow `previous`, if anything. */
export function linkProblem(previous: ChainPosition, row: TrailRow): string | undefined {
	if (row.seq !== previous.seq + 1) return `Record ${previous.seq + 1} is missing or out of order.`;
	if (row.hash !== hashRecord(previous.hash, row)) return `Record ${row.seq} was edited or moved.`;
	if (row.type === 'break')
		return `The trail was rewritten at some point before record ${row.seq}.`;
	return undefined;
}

export async function* pagesOf(
	store: Store,
	after: number,
	through: number,
): AsyncGenerator<TrailRow[]> {
	for (let last = after; ; await nextTurn()) {
		const rows = await store.read((db) =>
			db
				.selectFrom('trail')
				.selectAll()
				.where('seq', '>', last)
				.where('seq', '<=', through)
				.orderBy('seq')
				.limit(PAGE_SIZE)
				.execute(),
		);
		if (!rows.length) return;
		yield rows;
		last = rows.at(-1)!.seq;
	}
}

export async function verifyTrail(
	{ store, keyring }: Workspace,
	{ checkpoint, after, onProgress }: VerifyOptions = {},
): Promise<Verification> {
	let records = 0;
	const broken = (problem: string): Verification => ({ valid: false, records, problem });

	// One query, so that a writer cannot come between the head and the last record.
	const state = await store.read((db) =>
		db
			.selectFrom('state')
			.select([
				'head',
				'anchor',
				(query) =>
					query
						.selectFrom('trail')
						.select(({ fn }) => fn.max('seq').as('seq'))
						.as('lastSeq'),
			])
			.executeTakeFirstOrThrow(),
	);
	const head = readCheckpoint(keyring, 'head', state.head);
	const anchor = state.anchor ? readCheckpoint(keyring, 'anchor', state.anchor) : GENESIS;
	if (!head || !anchor) return broken("The trail's signed checkpoint was altered.");
	if (checkpoint && !keyring.signed(checkpointMessage('head', checkpoint), checkpoint.signature)) {
		return broken(
			'The checkpoint was not signed by this firewall. Check that it belongs to this store.',
		);
	}
	if ((state.lastSeq ?? 0) > head.seq)
		return broken(`The records after ${head.seq} are not signed.`);
	if (checkpoint && checkpoint.seq > head.seq) {
		return broken(
			`The end was cut off: the trail ends at record ${head.seq}, but the checkpoint is at ${checkpoint.seq}.`,
		);
	}

	let last: ChainPosition = after && after.seq > anchor.seq ? after : anchor;
	const total = head.seq - last.seq;
	for await (const rows of pagesOf(store, last.seq, head.seq)) {
		for (const row of rows) {
			const problem = linkProblem(last, row);
			if (problem) return broken(problem);
			if (row.seq === checkpoint?.seq && row.hash !== checkpoint.hash) {
				return broken(
					`The end was cut off and written anew: record ${row.seq} is not the one in the checkpoint.`,
				);
			}
			last = row;
			records++;
		}
		onProgress?.(records, total);
	}
	if (last.seq < head.seq)
		return broken(`The end was cut off: records ${last.seq + 1} to ${head.seq} are missing.`);
	if (last.hash !== head.hash)
		return broken('The records do not lead to the signed checkpoint: they were rewritten.');
	return { valid: true, records, checkpoint: head };
}
