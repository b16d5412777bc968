import { isPauseDue, type Work } from '../../common/work';
import { failedVerdict } from '../../policy/verdict';
import type { Case } from './case';

const COST_OF_A_STEP = 1024;

/** Takes each case that has no verdict yet through one step. A failure blocks that case alone. */
export function* forEachCase(
	cases: Case[],
	step: (current: Case) => Work<void> | void,
): Work<void> {
	for (const current of cases) {
		if (current.verdict) continue;
		try {
			const work = step(current);
			if (work) yield* work;
		} catch (error) {
			current.verdict = failedVerdict(error);
		}
		if (isPauseDue(COST_OF_A_STEP + (current.tree?.bytes ?? 0))) yield;
	}
}
