import { DAY_MS, HOUR_MS } from '../common/time';
import { tokenLabel } from '../detect/token';
import type { Range } from '../detect/span';
import { compileCondition, type Condition } from './conditions';
import type { EventKind, MaskLevel } from './event';
import { compilePattern, matchHosts, matchNames } from './patterns';
import type { Exception, PolicyDocument, PolicySection, RuleDocument } from './schema';

type Matcher = (name: string) => boolean;

export interface NameList {
	allows: Matcher;
	denies: Matcher;
}

export interface CustomRule extends Omit<RuleDocument, 'when' | 'on'> {
	kinds: ReadonlySet<EventKind>;
	condition: Condition;
}

export interface Section {
	appliesTo: Matcher;
	builtin: NonNullable<PolicySection['builtin']>;
	rules: CustomRule[];
	tools?: NameList;
	hosts?: NameList;
}

/** One document. Where several are laid over each other, all apply. */
export interface Layer {
	/** The document's own section, then those for single agents. */
	sections: Section[];
	exceptions: Exception[];
}

export interface Policy {
	mode: 'enforce' | 'observe';
	layers: Layer[];
	/** No document adds to the built-in rules or changes them, so the layers can be skipped. */
	isBuiltinOnly: boolean;
	patterns: { type: string; find(text: string): Range[] }[];
	leaveAlone: string[];
	tokenLifeMs: number;
	mask: { proxy: MaskLevel };
	trustedDestinations: string[];
	trustedFields?: string[];
	wrappers: string[];
	reviewLifeMs: number;
	callbackUrls: string[];
	origins: Record<string, string>;
	notify: { url: string; blocks?: boolean }[];
}

export async function compilePolicy(documents: PolicyDocument[]): Promise<Policy> {
	const all = <Item>(pick: (document: PolicyDocument) => Item | Item[] | undefined): Item[] =>
		documents.flatMap((document) => pick(document) ?? []);
	const modes = all((document) => document.mode);
	return {
		mode: modes.length && !modes.includes('enforce') ? 'observe' : 'enforce',
		layers: await Promise.all(documents.map(compileLayer)),
		isBuiltinOnly: documents.every(
			({ builtin, rules, tools, hosts, agents, exceptions }) =>
				!(builtin ?? rules ?? tools ?? hosts ?? agents ?? exceptions),
		),
		patterns: await Promise.all(
			all(({ data }) => data?.patterns).map(async ({ type, pattern }) => ({
				type: tokenLabel(type),
				find: (await compilePattern(pattern)).find,
			})),
		),
		leaveAlone: all(({ data }) => data?.leave_alone),
		tokenLifeMs: (all(({ data }) => data?.token_days).at(-1) ?? 30) * DAY_MS,
		mask: { proxy: all(({ mask }) => mask?.proxy).at(-1) ?? 'secrets' },
		trustedDestinations: [
			...all(({ destinations }) => destinations?.trusted),
			...all(({ hosts }) => hosts?.allow),
		],
		trustedFields: documents.findLast(({ destinations }) => destinations?.trusted_fields)
			?.destinations?.trusted_fields,
		wrappers: all(({ shell }) => shell?.wrappers),
		reviewLifeMs: (all(({ review }) => review?.expires_hours).at(-1) ?? 24) * HOUR_MS,
		callbackUrls: all(({ review }) => review?.callback_urls),
		origins: Object.fromEntries(
			documents.flatMap(({ review }) => Object.entries(review?.origins ?? {})),
		),
		notify: all(({ notify }) => notify),
	};
}

async function compileLayer(document: PolicyDocument): Promise<Layer> {
	const forAgents = Object.entries(document.agents ?? {}).map(([agent, section]) =>
		compileSection(section, matchNames([agent.trim()])),
	);
	return {
		sections: await Promise.all([compileSection(document, () => true), ...forAgents]),
		exceptions: document.exceptions ?? [],
	};
}

async function compileSection(section: PolicySection, appliesTo: Matcher): Promise<Section> {
	return {
		appliesTo,
		builtin: section.builtin ?? {},
		rules: await Promise.all((section.rules ?? []).map(compileRule)),
		tools: compileList(section.tools, matchNames),
		hosts: compileList(section.hosts, matchHosts),
	};
}

async function compileRule({
	when,
	on = ['tool_call'],
	...rule
}: RuleDocument): Promise<CustomRule> {
	const kinds = new Set(on);
	// A workflow step is judged as a prompt and as a tool call.
	if (kinds.has('tool_call') || kinds.has('prompt')) kinds.add('workflow_step');
	return { ...rule, kinds, condition: await compileCondition(when) };
}

function compileList(
	list: PolicySection['tools'],
	match: (names: string[]) => Matcher,
): NameList | undefined {
	return (
		list && { allows: list.allow ? match(list.allow) : () => true, denies: match(list.deny ?? []) }
	);
}
