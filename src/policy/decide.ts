import { actionForPolicy } from './actions';
import { builtinFindings } from './builtin-findings';
import { toConditionValue, type Variables } from './conditions';
import type { FirewallEvent } from './event';
import type { Facts } from './facts';
import type { CustomRule, Layer, NameList, Policy, Section } from './policy';
import type { Exception } from './schema';
import type { Decision, Finding, Judgement, Severity } from './verdict';

const STRICTNESS: Record<Decision | 'off', number> = { off: 0, allow: 0, review: 1, block: 2 };
const RISK: Record<Severity, number> = { low: 0.2, medium: 0.5, high: 0.8, critical: 1 };
const RISK_OF_INFORMATION = 0.1;
const SEVERITY_OF_ACTION: Record<Decision, Severity> = {
	allow: 'low',
	review: 'medium',
	block: 'high',
};

/** The one decision function. It reads nothing but its arguments. */
export function decide(event: FirewallEvent, facts: Facts, policy: Policy): Judgement {
	const byPolicy = policyFindings(event, facts, policy);
	// No mode relaxes these.
	const binding = bindingFindings(event, facts);
	const findings = [...binding, ...byPolicy].sort(
		(a, b) => STRICTNESS[b.action] - STRICTNESS[a.action] || RISK[b.severity] - RISK[a.severity],
	);

	const observing = policy.mode === 'observe' || facts.paused || event.observe;
	const strictest = findings[0];
	const deciding = observing ? findings.find((finding) => binding.includes(finding)) : strictest;
	const decision = deciding?.action ?? 'allow';
	const judgement: Judgement = {
		decision,
		riskScore: riskOf(findings),
		findings,
		reason: 'No rule stands against this.',
	};
	if (decision !== 'allow') judgement.reason = explain(deciding!);
	if (strictest && strictest.action !== 'allow' && strictest.action !== decision) {
		judgement.warned = strictest.action;
		if (decision === 'allow')
			judgement.reason = `Let through in observe mode. ${explain(strictest)}`;
	}
	return judgement;
}

function explain({ rule, reason, path }: Finding): string {
	return `${reason} [${rule}${path && ` in "${path}"`}]`;
}

function riskOf(findings: Finding[]): number {
	return findings.reduce(
		(risk, { action, severity }) =>
			Math.max(risk, action === 'allow' ? RISK_OF_INFORMATION : RISK[severity]),
		0,
	);
}

export function plainFinding(
	rule: string,
	category: string,
	action: Decision,
	reason: string,
	path = '',
): Finding {
	return { rule, category, severity: SEVERITY_OF_ACTION[action], action, path, reason };
}

function bindingFindings(
	{ callerRules = [] }: FirewallEvent,
	{ suspended, unresolved }: Facts,
): Finding[] {
	const findings = callerRules.map(({ id, action, reason }) =>
		plainFinding(id, 'condition', action, reason),
	);
	if (unresolved.length) {
		const named =
			unresolved.slice(0, 5).join(', ') +
			(unresolved.length > 5 ? ` and ${unresolved.length - 5} more` : '');
		const reason = `Cannot restore ${named}: unknown, expired, or made in another conversation. Check the spelling and the token scope.`;
		findings.unshift(plainFinding('unresolved-token', 'token', 'block', reason));
	}
	if (suspended) {
		const reason =
			'This agent is suspended. An operator can end that with "a2a-firewall agents resume".';
		findings.unshift({
			...plainFinding('agent-suspended', 'kill_switch', 'block', reason),
			severity: 'critical',
		});
	}
	return findings;
}

function policyFindings(
	event: FirewallEvent,
	facts: Facts,
	{ layers, isBuiltinOnly }: Policy,
): Finding[] {
	if (isBuiltinOnly) return builtinFindings(event, facts);
	const sectionsOf = layers.map(({ sections }) =>
		sections.filter(({ appliesTo }) => appliesTo(event.agent ?? '')),
	);
	// A document laid over another cannot make exceptions to what that one asks for.
	const excused = (finding: Finding, owners: Layer[]): boolean =>
		finding.category !== 'tampering' &&
		owners.some(({ exceptions }) =>
			exceptions.some((exception) => covers(exception, finding, event, facts)),
		);

	const findings: Finding[] = [];
	for (const finding of builtinFindings(event, facts)) {
		const settings = sectionsOf.map(
			(sections) =>
				sections.findLast(({ builtin }) => builtin[finding.rule])?.builtin[finding.rule],
		);
		const [action = finding.action] = settings
			.filter((setting) => setting !== undefined)
			.sort((a, b) => STRICTNESS[b] - STRICTNESS[a]);
		const owner = settings.indexOf(action as 'block');
		if (action === 'off' || excused(finding, owner < 0 ? layers : layers.slice(0, owner + 1)))
			continue;
		finding.action = action;
		findings.push(finding);
	}

	let variables: Variables | undefined;
	const builtin = [...findings];
	for (const [index, sections] of sectionsOf.entries()) {
		for (const section of sections) {
			const own = listFindings(section, event, facts);
			for (const rule of section.rules) {
				if (rule.kinds.has(event.kind))
					own.push(
						...customFinding(rule, (variables ??= variablesOf(event, facts, builtin)), facts),
					);
			}
			if (own.length)
				findings.push(...own.filter((finding) => !excused(finding, layers.slice(0, index + 1))));
		}
	}
	return findings;
}

function covers(
	exception: Exception,
	finding: Finding,
	event: FirewallEvent,
	{ shownAs, digest, wording, now }: Facts,
): boolean {
	const fits = (name: 'tool' | 'agent' | 'session'): boolean =>
		exception[name] === undefined ||
		exception[name] === event[name] ||
		exception[name] === shownAs[name];
	return (
		exception.rule === finding.rule &&
		fits('tool') &&
		fits('agent') &&
		fits('session') &&
		((exception.content ?? digest) === digest ||
			(finding.category === 'prompt_injection' && exception.content === wording)) &&
		(!exception.expires || now < Date.parse(exception.expires))
	);
}

function listFindings(
	{ tools, hosts }: Section,
	{ kind, tool = '' }: FirewallEvent,
	facts: Facts,
): Finding[] {
	const check = (what: 'tool' | 'host', list: NameList, name: string, path: string): Finding[] => {
		const denied = list.denies(name);
		if (!denied && list.allows(name)) return [];
		const reason = `The policy ${denied ? 'denies' : 'does not allow'} this ${what}. Use another, or ask an operator to allow it.`;
		return [
			plainFinding(`${what}-${denied ? 'denied' : 'not-allowed'}`, 'policy', 'block', reason, path),
		];
	};
	const isCall = kind === 'tool_call' || (kind === 'workflow_step' && tool !== '');
	const byTool = tools && isCall ? check('tool', tools, tool, '') : [];
	if (!hosts) return byTool;
	const byHost = facts.scan.actions.flatMap((action) =>
		action.type === 'network' ? check('host', hosts, action.host, facts.safePath(action.at)) : [],
	);
	return [...byTool, ...byHost.slice(0, 1)];
}

function customFinding(
	{ id, action, severity, condition, reason = `The rule ${id} matched.` }: CustomRule,
	variables: Variables,
	{ safePath }: Facts,
): Finding[] {
	const result = condition(variables, safePath);
	// A rule that would stop something must not be escaped by breaking it.
	if (result === false || (result !== true && action === 'allow')) return [];
	const why =
		result === true
			? reason
			: `${reason.replace(/\.?$/, '.')} The condition could not be evaluated (${result.failure}), so it counts as matched.`;
	return [
		{
			...plainFinding(id, 'policy', action, why),
			severity: severity ?? SEVERITY_OF_ACTION[action],
		},
	];
}

function variablesOf(
	event: FirewallEvent,
	{ scan, untrustedDestination }: Facts,
	findings: Finding[],
): Variables {
	let args: unknown;
	let text: string | undefined;
	return {
		kind: event.kind,
		tool: event.tool ?? '',
		agent: event.agent ?? '',
		session: event.session ?? '',
		destination: event.destination ?? '',
		purpose: event.purpose ?? '',
		risk: riskOf(findings),
		untrusted_destination: untrustedDestination !== undefined,
		get args() {
			return (args ??= toConditionValue(event.args ?? {}));
		},
		get text() {
			return (text ??= scan.tree.leaves
				.filter((leaf) => leaf.judged && leaf.form === 'text')
				.map((leaf) => leaf.text)
				.join('\n'));
		},
		get actions() {
			return toConditionValue(scan.actions.map(actionForPolicy));
		},
		get findings() {
			return toConditionValue(findings.map((finding) => ({ type: '', dataClass: '', ...finding })));
		},
	};
}
