import { hash } from 'node:crypto';
import type { TrailRow } from '../../store/tables';
import type { Keyring } from '../keyring';

export interface ChainPosition {
	seq: number;
	hash: string;
}

/** A signed statement that the chain ran through this position. */
export interface Checkpoint extends ChainPosition {
	signature: string;
}

/** `anchor` marks where an archived part ends, so that a head cannot pose as one. */
export type CheckpointUse = 'head' | 'anchor';

export const GENESIS: ChainPosition = { seq: 0, hash: '' };

/** Covers every column, and through `previous` every earlier record. */
export function hashRecord(previous: string, row: Omit<TrailRow, 'hash'>): string {
	const { seq, time, type, decision, surface, agent, session, tool, rule, task, detail } = row;
	const columns = JSON.stringify([
		previous,
		seq,
		time,
		type,
		decision,
		surface,
		agent,
		session,
		tool,
		rule,
		task,
	]);
	return hash('sha256', columns + detail, 'base64url');
}

export function checkpointMessage(use: CheckpointUse, { seq, hash }: ChainPosition): string {
	return `a2a-firewall trail ${use} ${seq} ${hash}`;
}

export function signCheckpoint(
	keyring: Keyring,
	use: CheckpointUse,
	{ seq, hash }: ChainPosition,
): Checkpoint {
	return { seq, hash, signature: keyring.sign(checkpointMessage(use, { seq, hash })) };
}

/** Undefined if the stored text is not a checkpoint that this workspace signed. */
export function readCheckpoint(
	keyring: Keyring,
	use: CheckpointUse,
	stored: string,
): Checkpoint | undefined {
	try {
		const checkpoint = JSON.parse(stored) as Checkpoint;
		return keyring.signed(checkpointMessage(use, checkpoint), checkpoint.signature)
			? checkpoint
			: undefined;
	} catch {
		return undefined;
	}
}
