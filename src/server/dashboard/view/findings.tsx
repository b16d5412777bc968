import type { Finding } from '../../../policy/verdict';
import { Visible } from './content';
import { OUTCOMES } from './parts';
import type { JSX } from './visit';

/** Each rule once, with the places where it matched. */
export function Findings({ findings }: { findings: Finding[] }): JSX.Element {
	const byRule = new Map<string, { first: Finding; paths: Set<string> }>();
	for (const finding of findings) {
		const key = `${finding.rule} ${finding.reason}`;
		if (!byRule.has(key)) byRule.set(key, { first: finding, paths: new Set() });
		if (finding.path) byRule.get(key)!.paths.add(finding.path);
	}
	return (
		<ul class="findings">
			{[...byRule.values()].map(({ first: { rule, action, reason, severity }, paths }) => (
				<li class={action === 'allow' ? 'plain' : OUTCOMES[action].tone}>
					<Visible text={reason} />
					<div class="quiet small">
						<code>{rule}</code> · {action === 'allow' ? 'for information' : `${severity} severity`}
						{paths.size > 0 && (
							<Visible text={` · in ${[...paths].map((path) => `"${path}"`).join(', ')}`} />
						)}
					</div>
				</li>
			))}
		</ul>
	);
}
