import { setTimeout as delay } from 'node:timers/promises';
import { toFirewallError } from '../../common/errors';
import { HOUR_MS } from '../../common/time';
import type { Checkpoint } from '../../firewall/trail/chain';
import type { Trail } from '../../firewall/trail/trail';
import type { ErrorListener } from './context';

const FULL_CHECK_EVERY_MS = 6 * HOUR_MS;
const PATIENCE_MS = 50;

export type ChainStatus =
	| { state: 'whole'; lastRecord: number; checkedInFullAt: number }
	| { state: 'checking'; share: number }
	| { state: 'broken' | 'unreadable'; problem: string };

/** Verifies the whole trail now and then, in the background, and between times only what is new. */
export class ChainWatch {
	private known: ChainStatus = { state: 'checking', share: 0 };
	private checkpoint?: Checkpoint;
	private checkedInFullAt = 0;
	private running?: Promise<void>;

	constructor(
		private readonly trail: Trail,
		private readonly onError: ErrorListener,
	) {}

	async status(): Promise<ChainStatus> {
		const due = Date.now() - this.checkedInFullAt > FULL_CHECK_EVERY_MS;
		// New records that link up say nothing about an earlier break.
		if (!this.running && (due || this.known.state !== 'broken')) await this.start(due);
		return this.known;
	}

	async checkInFull(): Promise<void> {
		this.checkedInFullAt = 0;
		await this.status();
	}

	/** Waits for a short check, and leaves a long one running. */
	private async start(inFull: boolean): Promise<void> {
		this.running = this.check(inFull).finally(() => (this.running = undefined));
		await Promise.race([this.running, delay(PATIENCE_MS, undefined, { ref: false })]);
	}

	private async check(inFull: boolean): Promise<void> {
		try {
			const { problem, checkpoint } = await this.trail.verify({
				checkpoint: this.checkpoint,
				after: inFull ? undefined : this.checkpoint,
				onProgress: (checked, total) => {
					if (this.known.state !== 'broken')
						this.known = { state: 'checking', share: checked / total };
				},
			});
			if (inFull) this.checkedInFullAt = Date.now();
			this.checkpoint = checkpoint ?? this.checkpoint;
			this.known = checkpoint
				? { state: 'whole', lastRecord: checkpoint.seq, checkedInFullAt: this.checkedInFullAt }
				: { state: 'broken', problem: problem! };
		} catch (cause) {
			const error = toFirewallError(cause);
			this.onError(error);
			this.known = { state: 'unreadable', problem: error.message };
		}
	}
}
