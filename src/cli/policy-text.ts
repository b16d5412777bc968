import type { Firewall } from '../firewall/firewall';
import { EXAMPLE_POLICY } from '../policy/example';
import { recordLine } from './record-line';
import { plain } from './terminal';

const SHOWN_CHANGES = 20;

const EMPTY_POLICY = `# The policy is empty: the built-in rules apply, in enforce mode. For example:
#
${EXAMPLE_POLICY.replace(/^/gm, '# ')}
`;

export const orExample = (text: string): string => (text.trim() ? text : EMPTY_POLICY);

export const inForce = (version: number): string => `Policy version ${version} is in force.`;

/** Gives the number of recent verdicts that would change. Throws if the policy is not valid. */
export async function showChanges(
	firewall: Firewall,
	text: string,
	say: (line: string) => unknown,
): Promise<number> {
	const { isSameException, previewPolicy } = await import('../firewall/tuning');
	const { tried, changes } = await previewPolicy(firewall, text);
	const { parsePolicy } = await import('../policy/parse');
	const { exceptions: kept = [] } = await parsePolicy(text);
	for (const exception of (await firewall.policies.current()).layers[0].exceptions) {
		if (kept.some((other) => isSameException(other, exception))) continue;
		await say(plain(`It drops the exception ${JSON.stringify(exception)}.`));
	}
	if (tried)
		await say(
			`This policy changes ${changes.length} of ${tried} recent verdicts${changes.length ? ':' : '.'}`,
		);
	for (const { record, before, after, rule } of changes.slice(0, SHOWN_CHANGES)) {
		await say(recordLine({ ...record, decision: `${before} -> ${after}`, rule }));
	}
	if (changes.length > SHOWN_CHANGES) await say(`and ${changes.length - SHOWN_CHANGES} more`);
	return changes.length;
}
