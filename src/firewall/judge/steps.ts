import type { Work } from '../../common/work';
import { failedVerdict } from '../../policy/verdict';
import type { Case } from './case';

/** Takes each case that has no verdict yet through one step. A failure blocks that case alone. */
export function* forEachCase(cases: Case[], step: (current: Case) => Work<void>): Work<void> {
	for (const current of cases) {
		if (current.verdict) continue;
		try {
			yield* step(current);
		} catch (error) {
			current.verdict = failedVerdict(error);
		}
		yield;
	}
}
