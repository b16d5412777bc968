import { setImmediate as nextTurn } from 'node:timers/promises';

/** Pure work that marks, with `yield`, the places where it may be paused. */
export type Work<Result> = Generator<void, Result, void>;

// n8n's event loop may be held for 50 ms, by several pieces of work in a row and the garbage collector.
const TURN_MS = 6;

/** What handling one leaf, token or value counts for, whatever its length. */
export const COST_OF_A_VALUE = 32;
const COST_BETWEEN_PAUSES = 8192;
let costSincePause = 0;

/** Counts work, in units of about one character scanned. True when enough has gone by to `yield`. */
export function isPauseDue(cost: number): boolean {
	if ((costSincePause += cost) < COST_BETWEEN_PAUSES) return false;
	costSincePause = 0;
	return true;
}

/** Runs work to its end without a pause. */
export function finish<Result>(work: Work<Result>): Result {
	for (;;) {
		const step = work.next();
		if (step.done) return step.value;
	}
}

/** Runs work to its end, and lets the event loop turn whenever it has been held for long. */
export async function finishInTurns<Result>(work: Work<Result>): Promise<Result> {
	let turnEnds = performance.now() + TURN_MS;
	for (;;) {
		const step = work.next();
		if (step.done) return step.value;
		if (performance.now() > turnEnds) {
			await nextTurn();
			turnEnds = performance.now() + TURN_MS;
		}
	}
}
