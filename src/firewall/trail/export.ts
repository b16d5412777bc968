import * as z from 'zod';
import { FirewallError } from '../../common/errors';
import type { Core } from '../core';
import {
	checkpointMessage,
	GENESIS,
	readCheckpoint,
	signCheckpoint,
	type ChainPosition,
	type Checkpoint,
	type CheckpointUse,
} from './chain';
import { toRecord } from './record';
import { linkProblem, pagesOf, verifyTrail, type Verification } from './verify';

const ROWS_PER_DELETE = 5000;

const position = { seq: z.int(), hash: z.string() };

/** An export is a `start` line, the records, and a signed `end` line. */
export const exportLineSchema = z.discriminatedUnion('type', [
	z.object({ type: z.literal('start'), ...position }),
	z.object({
		type: z.literal('end'),
		...position,
		use: z.enum(['head', 'anchor']),
		signature: z.string(),
		publicKey: z.string(),
	}),
	z.strictObject({
		type: z.enum(['verdict', 'review', 'change', 'break']),
		...position,
		timestamp: z.string(),
		time: z.int(),
		decision: z.string(),
		surface: z.string(),
		agent: z.string(),
		session: z.string(),
		tool: z.string(),
		rule: z.string(),
		task: z.string().nullable(),
		detail: z.custom<object>(),
	}),
]);

export type ExportLine = z.infer<typeof exportLineSchema>;

async function boundsOf({
	store,
	keyring,
}: Core): Promise<{ anchor: ChainPosition; head: Checkpoint }> {
	const state = await store.read((db) =>
		db.selectFrom('state').select(['head', 'anchor']).executeTakeFirstOrThrow(),
	);
	const head = readCheckpoint(keyring, 'head', state.head);
	const anchor = state.anchor ? readCheckpoint(keyring, 'anchor', state.anchor) : GENESIS;
	if (!head || !anchor)
		throw new FirewallError(
			'store',
			`The trail's signed checkpoint was altered. Run "a2a-firewall trail verify".`,
		);
	return { head, anchor };
}

async function* linesBetween(
	core: Core,
	start: ChainPosition,
	end: Checkpoint,
	use: CheckpointUse,
): AsyncGenerator<ExportLine[]> {
	yield [{ type: 'start', seq: start.seq, hash: start.hash }];
	for await (const rows of pagesOf(core.store, start.seq, end.seq)) {
		yield rows.map((row) => ({ timestamp: new Date(row.time).toISOString(), ...toRecord(row) }));
	}
	yield [{ type: 'end', ...end, use, publicKey: core.keyring.publicKey }];
}

/** The records after a given one, or all that are not archived, in pages. */
export async function* exportTrail(core: Core, after = 0): AsyncGenerator<ExportLine[]> {
	const { anchor, head } = await boundsOf(core);
	const start =
		after <= anchor.seq
			? anchor
			: await core.store.read((db) =>
					db
						.selectFrom('trail')
						.select(['seq', 'hash'])
						.where('seq', '=', after)
						.executeTakeFirst(),
				);
	if (!start)
		throw new FirewallError(
			'not_found',
			`There is no record ${after}: the trail ends at ${head.seq}.`,
		);
	yield* linesBetween(core, start, head, 'head');
}

/** Moves the records from before a time out of the store, once `save` has kept them. Gives their number. */
export async function archiveTrail(
	core: Core,
	before: number,
	save: (pages: AsyncIterable<ExportLine[]>) => Promise<void>,
	by: string,
	onProgress?: (checked: number, total: number) => void,
): Promise<number> {
	const { store, keyring, trailWriter, settings } = core;
	const { anchor } = await boundsOf(core);
	const last = await store.read((db) =>
		db
			.selectFrom('trail')
			.select(['seq', 'hash'])
			.where('seq', '>', anchor.seq)
			.where('time', '<', before)
			.orderBy('seq', 'desc')
			.limit(1)
			.executeTakeFirst(),
	);
	if (!last) return 0;
	// The new anchor vouches for all that lies before it.
	const { problem } = await verifyTrail(core, { onProgress });
	if (problem)
		throw new FirewallError(
			'store',
			`Nothing was archived, because the trail does not verify. ${problem}`,
		);

	const newAnchor = signCheckpoint(keyring, 'anchor', last);
	await save(linesBetween(core, anchor, newAnchor, 'anchor'));
	const { labelOf } = await settings.current();
	await trailWriter.write(async (db, append) => {
		const { anchor: stored } = await db
			.selectFrom('state')
			.select('anchor')
			.executeTakeFirstOrThrow();
		if ((readCheckpoint(keyring, 'anchor', stored)?.seq ?? 0) !== anchor.seq) {
			throw new FirewallError(
				'conflict',
				'Another archive was made meanwhile, so nothing was removed. Try again.',
			);
		}
		await db
			.updateTable('state')
			.set({ anchor: JSON.stringify(newAnchor) })
			.execute();
		append({
			type: 'change',
			decision: 'archived',
			detail: {
				reason: `Records ${anchor.seq + 1} to ${last.seq} were archived.`,
				by: labelOf(by),
			},
		});
	});
	for (let through = anchor.seq; through < last.seq;) {
		through = Math.min(through + ROWS_PER_DELETE, last.seq);
		await store.write((db) => db.deleteFrom('trail').where('seq', '<=', through).execute());
	}
	return last.seq - anchor.seq;
}

/** Checks an export with no store at hand. Without `trustedKey`, it relies on the key that the file names. */
export async function verifyExport(
	pages: AsyncIterable<(ExportLine | Error)[]>,
	trustedKey?: string,
): Promise<Verification & { first?: number; publicKey?: string }> {
	let records = 0;
	let first: number | undefined;
	let last: ChainPosition | undefined;
	let publicKey = trustedKey?.trim().toLowerCase();
	let ended = false;
	const broken = (problem: string): Verification => ({ valid: false, records, problem });

	for await (const lines of pages) {
		for (const line of lines) {
			if (line instanceof Error) return broken(line.message);
			ended = line.type === 'end';
			if (line.type === 'start') {
				// Exports that follow on from each other may be joined into one file.
				if (last && last.hash !== line.hash)
					return broken(`Records are missing after record ${last.seq}.`);
				last = line;
				first ??= line.seq + 1;
			} else if (!last) {
				return broken('The first line is missing: an export begins with a line of type "start".');
			} else if (line.type === 'end') {
				publicKey ??= line.publicKey;
				if (line.hash !== last.hash)
					return broken(`Records are missing or rewritten before the end, at record ${line.seq}.`);
				if (!(await isSigned(checkpointMessage(line.use, line), line.signature, publicKey)))
					return broken('The export was not signed with this key.');
			} else {
				const problem = linkProblem(last, { ...line, detail: JSON.stringify(line.detail) });
				if (problem || Date.parse(line.timestamp) !== line.time)
					return broken(problem ?? `Record ${line.seq} was edited.`);
				last = line;
				records++;
			}
		}
	}
	return ended
		? { valid: true, records, first, publicKey }
		: broken('The end was cut off: the signed last line is missing.');
}

async function isSigned(message: string, signature: string, publicKey: string): Promise<boolean> {
	const { default: nacl } = await import('tweetnacl');
	const [signatureBytes, keyBytes] = [signature, publicKey].map((hex) =>
		Uint8Array.from(Buffer.from(hex, 'hex')),
	);
	return (
		signatureBytes.length === nacl.sign.signatureLength &&
		keyBytes.length === nacl.sign.publicKeyLength &&
		nacl.sign.detached.verify(Uint8Array.from(Buffer.from(message)), signatureBytes, keyBytes)
	);
}
