import { setImmediate as nextTurn } from 'node:timers/promises';
import { toFirewallError, type FirewallError } from '../common/errors';
import type { Core } from './core';
import { deliverDue } from './outbox/deliver';
import { purgeExpired } from './purge';
import type { Reviews } from './reviews/reviews';

const TICK_MS = 500;
const PURGE_EVERY_MS = 60_000;

/** Expires reviews, delivers the outbox and purges. Any number of processes may do so at once. */
export class BackgroundWork {
	private timer?: NodeJS.Timeout;
	private running?: Promise<void>;
	private purgedAt = 0;
	private lastProblem?: string;
	private onError?: (error: FirewallError) => void;

	constructor(
		private readonly core: Core,
		private readonly reviews: Reviews,
	) {}

	/** It keeps no process alive. A problem is reported once, not on every tick. */
	start(onError?: (error: FirewallError) => void): void {
		this.onError ??= onError;
		this.timer ??= setInterval(() => this.wake(), TICK_MS).unref();
	}

	wake(): void {
		if (this.timer) this.running ??= this.tick().finally(() => (this.running = undefined));
	}

	async runOnce(): Promise<void> {
		while (await this.reviews.expireOverdue()) await nextTurn();
		while (await deliverDue(this.core)) await nextTurn();
		if (Date.now() - this.purgedAt > PURGE_EVERY_MS) {
			this.purgedAt = Date.now();
			await purgeExpired(this.core);
		}
	}

	async stop(): Promise<void> {
		clearInterval(this.timer);
		this.timer = undefined;
		await this.running;
	}

	private async tick(): Promise<void> {
		try {
			await this.runOnce();
			this.lastProblem = undefined;
		} catch (cause) {
			const error = toFirewallError(cause);
			if (error.message !== this.lastProblem) this.onError?.(error);
			this.lastProblem = error.message;
		}
	}
}
