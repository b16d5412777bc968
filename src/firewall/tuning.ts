import { FirewallError } from '../common/errors';
import type { Exception } from '../policy/schema';
import type { Decision } from '../policy/verdict';
import type { Firewall } from './firewall';
import { runPolicyTests } from './policy-tests';
import { recentSamples } from './samples';
import type { TrailRecord } from './trail/record';

const PREVIEWED_EVENTS = 1000;

export type Reach = 'session' | 'agent' | 'all';

export interface VerdictChange {
	record: TrailRecord;
	before: Decision;
	after: Decision;
	/** The rule that now stops the event, or else the one that no longer does. */
	rule: string;
}

/** Judges recent events under the stored policy and under this text, and lists where they differ. Throws if it is not valid, or fails its own tests. */
export async function previewPolicy(
	firewall: Firewall,
	text: string,
): Promise<{ tried: number; changes: VerdictChange[] }> {
	const [stored, proposed] = [await firewall.trial(), await firewall.trial(text)];
	const failed = (await runPolicyTests(proposed)).find(({ failure }) => failure);
	if (failed) {
		throw new FirewallError(
			'invalid_policy',
			`The policy fails its own test "${failed.title}": ${failed.failure} Correct the rule or the test.`,
		);
	}
	const samples = await recentSamples(firewall.core, PREVIEWED_EVENTS);
	const events = samples.map(({ event }) => event);
	const [befores, afters] = [await stored.judge(events), await proposed.judge(events)];

	const changes: VerdictChange[] = [];
	for (const [index, { seq }] of samples.entries()) {
		const [before, after] = [befores[index], afters[index]];
		if (before.decision === after.decision) continue;
		const record = await firewall.trail.get(seq);
		const { rule } = (after.decision === 'allow' ? before : after).findings[0];
		if (record) changes.push({ record, before: before.decision, after: after.decision, rule });
	}
	return { tried: samples.length, changes };
}

const BEYOND_EXCEPTIONS: Record<string, string> = {
	kill_switch: 'The agent is suspended. Resume it instead.',
	token: 'A token could not be restored, which no exception can mend.',
	error: 'The event could not be judged, which no exception can mend. Its reason names the cause.',
	condition:
		"It was stopped by a node's own condition or a surface's own check, which the policy does not govern. Its reason says what to change.",
	review: 'A reviewer rejected it.',
	tampering:
		'Rules that protect the firewall itself take no exceptions. Make that change yourself.',
};

// For a tool that reads strangers' text, an exception to one of these rules would be an open door.
const ABOUT_CONTENT = ['prompt_injection', 'secret', 'untrusted_destination'];

/** How far an exception for this record could usefully reach, narrowest first. */
export function reachesOf({ session, agent, detail }: TrailRecord): Reach[] {
	const applies = { session: session && !detail.singleRun, agent, all: true };
	return (['session', 'agent', 'all'] as const).filter((reach) => applies[reach]);
}

/** The exceptions that would let this record's event pass, and a sentence on what they permit. */
export function proposeException(
	record: TrailRecord,
	reach: Reach,
): { exceptions: Exception[]; permits: string } {
	const refuse = (cause: string): never => {
		throw new FirewallError('bad_request', `No exception fits record ${record.seq}. ${cause}`);
	};
	const flagged = (record.detail.findings ?? []).filter(({ action }) => action !== 'allow');
	if (!flagged.length) refuse('Nothing stood against it.');
	for (const { category = '' } of flagged)
		if (BEYOND_EXCEPTIONS[category]) refuse(BEYOND_EXCEPTIONS[category]);
	if (reach !== 'all' && !record[reach]) refuse(`It names no ${reach}. Choose a wider reach.`);

	const tool = record.tool || undefined;
	const agent = (reach !== 'all' && record.agent) || undefined;
	const session = reach === 'session' ? record.session : undefined;
	const isAboutContent = flagged.some(({ category = '' }) => ABOUT_CONTENT.includes(category));
	// The hash covers the agent, so it cannot serve all of them.
	const content = isAboutContent && reach !== 'all' ? record.detail.digest : undefined;
	const categoryOf = new Map(flagged.map(({ rule, category }) => [rule, category]));
	const rules = [...categoryOf.keys()];
	const what = content
		? `this exact content, which ${rules.join(' and ')} stopped`
		: `whatever ${rules.join(' and ')} would stop`;
	const where = [
		tool ? `for the tool "${tool}"` : 'for any tool',
		agent ? `from the agent "${agent}"` : 'from every agent',
		session ? `in the session "${session}"` : 'in every session',
	];
	const warning = isAboutContent && !content ? ' That includes real attacks and leaks.' : '';
	return {
		exceptions: rules.map((rule) => ({
			rule,
			tool,
			agent,
			session,
			content:
				content && categoryOf.get(rule) === 'prompt_injection'
					? (record.detail.wording ?? content)
					: content,
			reason: `Trail record ${record.seq}`,
		})),
		permits: `Lets pass ${what}, ${where.join(', ')}.${warning}`,
	};
}

export function isSameException(one: Exception, other: Exception): boolean {
	return (['rule', 'tool', 'agent', 'session', 'content', 'expires'] as const).every(
		(name) => one[name] === other[name],
	);
}

/** Adds them to the stored policy's text, whose comments stay, and gives the version in force. */
export async function addExceptions(
	firewall: Firewall,
	exceptions: Exception[],
	by: string,
): Promise<number> {
	const { isMap, isSeq, parseDocument } = await import('yaml');
	const { text, version } = await firewall.policies.show();
	const yaml = parseDocument(text);
	const known = (await firewall.policies.current()).layers[0].exceptions;
	const added = exceptions.filter(
		(exception) => !known.some((other) => isSameException(other, exception)),
	);
	if (!added.length) return version;

	const existing = isMap(yaml.contents) ? yaml.get('exceptions', true) : undefined;
	if (!isMap(yaml.contents)) yaml.contents = yaml.createNode({}) as never;
	if (!isSeq(existing)) yaml.set('exceptions', yaml.createNode(isMap(existing) ? [existing] : []));
	for (const exception of added) yaml.addIn(['exceptions'], yaml.createNode(exception));
	return firewall.policies.apply(yaml.toString({ lineWidth: 0 }), by, version);
}
