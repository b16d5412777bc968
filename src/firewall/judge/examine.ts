import { jsonText, WRITE_AT_ONCE_BYTES } from '../../common/json-text';
import type { Work } from '../../common/work';
import { pathOf } from '../../detect/content-tree';
import { withoutTokenIds } from '../../detect/token';
import { destinationsOf } from '../../policy/origins/destinations';
import { sightingsOf } from '../../policy/origins/sightings';
import { maskTypesOf, openScan, SCAN_STEPS } from '../../policy/scan';
import type { Rewritten } from '../../policy/verdict';
import type { Keyring } from '../keyring';
import { marksOf } from '../origins';
import type { Settings } from '../settings';
import { maskContent } from '../vault/mask';
import type { TokenMint } from '../vault/mint';
import type { Case } from './case';
import { scopeOf } from './read';
import { forEachCase } from './steps';

/**
 * Learns all that the decision needs from the content itself. Each step takes every case before the
 * next begins, which keeps its code in the processor's caches and saves a quarter of the time.
 */
export function* examine(
	cases: Case[],
	keyring: Keyring,
	settings: Settings,
	mint: TokenMint,
): Work<void> {
	const { policy, finders } = settings;
	yield* forEachCase(cases, (current) => {
		current.scan = openScan(current.event, current.tree, policy);
	});
	for (const step of SCAN_STEPS) yield* forEachCase(cases, ({ scan }) => step(scan!, finders));
	yield* forEachCase(cases, (current) => countRestored(current, settings));
	yield* forEachCase(cases, (current) => traceDestinations(current, keyring, settings));
	yield* forEachCase(cases, (current) => digest(current, keyring));
	yield* forEachCase(cases, (current) => mask(current, mint));
}

/** A restored name may be one that no detector would find by itself. */
function countRestored({ restoration, scan }: Case, { finders }: Settings): void {
	restoration?.types.forEach((leaf, type) => {
		if (!scan!.sensitive.has(type))
			scan!.sensitive.set(type, { path: finders.safePath(pathOf(leaf)), exposed: true });
	});
}

function* traceDestinations(current: Case, keyring: Keyring, { policy }: Settings): Work<void> {
	const { event, scan } = current;
	if (!event.session) return;
	const sightings = yield* sightingsOf(event, scan!, policy.trustedFields);
	if (sightings.size) {
		const marks = yield* marksOf(keyring, sightings);
		current.memory = { session: event.session, source: current.shownAs.tool, marks };
	}
	current.destinations = yield* destinationsOf(event, scan!, policy.trustedDestinations);
}

function* digest(current: Case, keyring: Keyring): Work<void> {
	const { kind, agent, tool, text, args } = current.event;
	const judged = [kind, agent, tool, text, args];
	if (current.tree.bytes > WRITE_AT_ONCE_BYTES) {
		current.digest = yield* keyring.digestOfLarge(...judged);
		return;
	}
	current.digest = keyring.digest(...judged);
	if (current.scan!.injection) current.wording = keyring.digest(withoutTokenIds(jsonText(judged)));
}

function* mask(current: Case, mint: TokenMint): Work<void> {
	const { event, tree, scan } = current;
	if (!maskTypesOf(event)) return;
	const tokenFor = mint.forScope(event.agent ?? '', scopeOf(event));
	const masked: Record<string, number> = {};
	const values: Rewritten['values'] = event.mask?.returnValues ? {} : undefined;
	yield* maskContent(
		scan!,
		(type, value) => {
			const token = tokenFor(type, value);
			masked[type] = (Object.hasOwn(masked, type) ? masked[type] : 0) + 1;
			if (values) values[token] = value;
			return token;
		},
		current.known,
	);
	const { text, args, carried } = tree.result();
	current.masked = { text, args, carried, masked, values, hiddenRemoved: scan!.hiddenRemoved };
}
