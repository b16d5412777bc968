import { setImmediate as nextTurn } from 'node:timers/promises';

/** Pure work that marks, with `yield`, the places where it may be paused. */
export type Work<Result> = Generator<void, Result, void>;

// Well under the 50 ms that n8n's event loop may be held, as the next pause can be some way off.
const TURN_MS = 12;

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
