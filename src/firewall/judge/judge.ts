import { setImmediate as nextTurn } from 'node:timers/promises';
import { finishInTurns, type Work } from '../../common/work';
import { decide } from '../../policy/decide';
import type { FirewallEvent } from '../../policy/event';
import { failedVerdict, type Verdict } from '../../policy/verdict';
import { inGroups } from '../../store/prepared';
import { OriginLookup } from '../origins';
import { prepareHold } from '../reviews/hold';
import type { Settings } from '../settings';
import { consultMemories } from '../vault/memories';
import { TokenMint } from '../vault/mint';
import type { Reading } from '../workspace';
import type { Caller, Case } from './case';
import { examine } from './examine';
import { outlineOf } from './outline';
import { checkEvent, readTree, restores } from './read';
import type { Batch } from './recorder';
import { restoreTokensOf } from './restore';
import { forEachCase } from './steps';

// Small enough that one commit holds the event loop for a few milliseconds.
const EVENTS_PER_COMMIT = 250;
const NOTHING_KNOWN = new Map<string, never>();

export interface Services {
	workspace: Reading;
	settings(): Promise<Settings>;
	record(batch: Batch): Promise<void>;
}

export interface JudgeOptions extends Caller {
	/** For each event, the approved review that it is the release of. */
	approvedReviews?: string[];
}

export type Judge = (events: FirewallEvent[], options?: JudgeOptions) => Promise<Verdict[]>;

/** Never rejects: what cannot be judged or recorded is blocked. */
export async function judgeEvents(
	events: FirewallEvent[],
	services: Services,
	options: JudgeOptions = {},
): Promise<Verdict[]> {
	const verdicts: Verdict[] = [];
	const origins = new OriginLookup(services.workspace);
	try {
		for (const group of inGroups(events, EVENTS_PER_COMMIT)) {
			if (verdicts.length) await nextTurn();
			const settings = await services.settings();
			const cases = group.map((event, index) => openCase(event, options, verdicts.length + index));
			await services.record(
				await judgeCases(cases, services.workspace, settings, origins, options),
			);
			for (const current of cases) verdicts.push(finalVerdict(current, settings));
		}
	} catch (error) {
		// What failed for one group would fail for the next, perhaps after the same long wait.
		while (verdicts.length < events.length) verdicts.push(failedVerdict(error));
	}
	return verdicts;
}

/** Read, restore, scan and mask, look up origins, decide. */
async function judgeCases(
	cases: Case[],
	workspace: Reading,
	settings: Settings,
	origins: OriginLookup,
	caller: Caller,
): Promise<Batch> {
	await finishInTurns(forEachCase(cases, (current) => read(current, settings)));
	await restoreTokensOf(cases, workspace, settings.finders, caller);
	const mint = new TokenMint(workspace.keyring);
	await finishInTurns(examine(cases, workspace.keyring, settings, mint));
	await consultMemories(cases, workspace, mint);

	for (const current of cases) {
		if (current.destinations?.length) {
			current.untrustedDestination = await origins.firstUntrusted(
				current.event,
				current.destinations,
				current.known,
			);
		}
		if (current.memory) origins.add(current.memory);
	}

	await finishInTurns(forEachCase(cases, (current) => conclude(current, workspace, settings)));
	return { cases, tokens: mint.entries, settings };
}

function openCase(
	given: FirewallEvent,
	{ agent, approvedReviews }: JudgeOptions,
	index: number,
): Case {
	const event = agent === undefined && given ? given : { ...given, agent };
	const shownAs = { agent: '', session: '', tool: '' };
	return {
		original: event,
		event,
		tree: undefined!,
		shownAs,
		known: NOTHING_KNOWN,
		approvedReview: approvedReviews?.[index],
	};
}

function* read(current: Case, { finders, labelOf }: Settings): Work<void> {
	const { event } = current;
	checkEvent(event, finders);
	current.shownAs = {
		agent: labelOf(event.agent),
		session: labelOf(event.session),
		tool: labelOf(event.tool),
	};
	if (event.knownValues || event.mask?.knownTokens)
		current.known = new Map(Object.entries(event.knownValues ?? {}));
	current.tree = yield* readTree(event);
}

function* conclude(current: Case, { home, keyring }: Reading, settings: Settings): Work<void> {
	const { event, shownAs } = current;
	const now = Date.now();
	const verdict: Verdict = decide(
		event,
		{
			scan: current.scan!,
			now,
			paused: settings.pausedUntil > now,
			suspended: settings.suspendedAgents.has(shownAs.agent.toLowerCase()),
			unresolved: current.restoration?.unresolved ?? [],
			untrustedDestination: current.untrustedDestination,
			protectedPaths: [home],
			shownAs,
			digest: current.digest!,
			wording: current.wording,
			safePath: (path) => settings.finders.safePath(path),
		},
		settings.policy,
	);
	const flagged = verdict.findings.find(({ action }) => action !== 'allow');
	current.summary = yield* outlineOf(current, flagged?.path, settings);
	if (verdict.decision === 'review' && !event.review?.skip && !current.approvedReview) {
		current.hold = yield* prepareHold(current, verdict, keyring, settings);
	}
	current.verdict = verdict;
}

function finalVerdict(
	{ verdict, event, masked, restoration }: Case,
	{ revision }: Settings,
): Verdict {
	if (verdict!.error) return verdict!;
	verdict!.revision = String(revision);
	if (masked) return Object.assign(verdict!, masked);
	if (restoration?.unresolved.length) verdict!.unresolved = restoration.unresolved;
	if (!restores(event) || verdict!.decision !== 'allow') return verdict!;
	const { text, args, carried } = event;
	return Object.assign(verdict!, { text, args, carried, restored: restoration?.count ?? 0 });
}
