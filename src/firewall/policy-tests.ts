import type { PolicyTest } from '../policy/schema';
import type { Trial } from './trial';

export interface TestResult {
	title: string;
	/** Undefined if it passed. */
	failure?: string;
}

export async function runPolicyTests(
	trial: Trial,
	tests: PolicyTest[] = trial.tests,
): Promise<TestResult[]> {
	const verdicts = await trial.judge(tests);
	return tests.map(({ name, kind, tool, expect, rule }, index) => {
		const { decision, warned, findings, reason } = verdicts[index];
		// In observe mode an example still shows what the rules would do.
		const got = warned ?? decision;
		const passed = got === expect && (!rule || findings.some((finding) => finding.rule === rule));
		return {
			title: name ?? `${index + 1}: ${tool ?? kind}`,
			failure: passed
				? undefined
				: `expected ${expect}${rule ? ` by ${rule}` : ''}, got ${got}. ${reason}`,
		};
	});
}
