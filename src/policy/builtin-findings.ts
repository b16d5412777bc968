import { dataClassOf } from '../detect/sensitive/entity-types';
import { isLoopback } from './actions/address';
import type { FirewallEvent } from './event';
import type { Facts } from './facts';
import { directionOf } from './origins/outgoing';
import { matchActionRules } from './rules/action-rules';
import {
	PERSONAL_DATA,
	PROMPT_INJECTION,
	SECRET_EXPOSED,
	SECRET_FOUND,
	SECRET_SENT_OUT,
	SUSPECTED_INJECTION,
	UNTRUSTED_DESTINATION,
	type ContentRule,
} from './rules/content';
import type { Finding } from './verdict';

/** What the built-in rules find, with their default actions. */
export function builtinFindings(event: FirewallEvent, facts: Facts): Finding[] {
	const { actions, injection, sensitive } = facts.scan;
	const findings: Finding[] = [];

	// A system prompt is made of instructions, so a doubt about it means nothing.
	if (injection && (injection.certainty === 'clear' || event.author !== 'system')) {
		const rule = injection.certainty === 'clear' ? PROMPT_INJECTION : SUSPECTED_INJECTION;
		findings.push(findingOf(rule, injection.path, `It ${injection.technique}.`));
	}

	if (actions.length) {
		for (const { rule, at } of matchActionRules(actions, {
			protectedPaths: facts.protectedPaths,
		})) {
			if (!findings.some((finding) => finding.rule === rule.id))
				findings.push(findingOf(rule, facts.safePath(at)));
		}
	}

	if (facts.untrustedDestination) {
		const { path, source } = facts.untrustedDestination;
		findings.push(
			findingOf(UNTRUSTED_DESTINATION, facts.safePath(path), `It came from ${source}.`),
		);
	}

	for (const [type, { path, exposed }] of sensitive) {
		const finding = findingOf(
			type === 'secret' ? secretRule(event, facts, exposed) : PERSONAL_DATA,
			path,
		);
		finding.type = type;
		finding.dataClass = dataClassOf(type);
		findings.push(finding);
	}
	return findings;
}

function secretRule(
	{ kind, tool = '' }: FirewallEvent,
	{ scan: { actions } }: Facts,
	exposed: boolean,
): ContentRule {
	if (!exposed || kind === 'tool_result' || kind === 'tokenize' || kind === 'detokenize')
		return SECRET_FOUND;
	if (kind === 'prompt' || kind === 'model_output') return SECRET_EXPOSED;
	const requests = actions.filter(
		(action) => action.type === 'network' && !isLoopback(action.host),
	);
	// Using a key on this machine, in a file, database or local server, is ordinary work.
	if (kind === 'tool_call' && actions.length && !requests.length) return SECRET_FOUND;
	// A request may need its key to sign in, so a person decides. A message never needs one.
	return requests.length || directionOf(tool) !== 'sends' ? SECRET_EXPOSED : SECRET_SENT_OUT;
}

function findingOf(
	{ id, category, severity, action, reason }: ContentRule,
	path: string,
	detail?: string,
): Finding {
	// The detail goes between what is wrong and what to do.
	return {
		rule: id,
		category,
		severity,
		action,
		path,
		reason: detail ? reason.replace('. ', () => `. ${detail} `) : reason,
	};
}
