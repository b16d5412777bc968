import type { Work } from '../common/work';
import { pathOf, type ContentTree, type Leaf } from '../detect/content-tree';
import { findHiddenText } from '../detect/hidden-text';
import { findInjection, type Injection } from '../detect/injection';
import { findInSlices, replaceRanges, SLICE_LENGTH } from '../detect/slices';
import type { Span } from '../detect/span';
import { readActions, type Action } from './actions';
import type { FirewallEvent, MaskRequest } from './event';
import type { Finders } from './finders';
import type { Policy } from './policy';

const CHARACTERS_PER_PAUSE = 8192;
const COST_OF_A_LEAF = 32;

/** What the detectors saw in one event. */
export interface Scan {
	tree: ContentTree;
	actions: Action[];
	/** The strongest one. */
	injection?: Injection & { path: string };
	/** Each entity type that occurs, where it first does, and whether any of it stays unmasked. */
	sensitive: Map<string, { path: string; exposed: boolean }>;
	/** What the event asked to have masked, at offsets in the leaf's text after `stripped`. */
	toMask: Map<Leaf, Span[]>;
	/** The text of leaves that lost hidden text. */
	stripped: Map<Leaf, string>;
	hiddenRemoved: number;
}

export function maskTypesOf({ kind, mask }: FirewallEvent): MaskRequest['types'] {
	return mask?.types ?? (kind === 'tokenize' ? 'all' : mask && 'structured');
}

export function* scanEvent(
	event: FirewallEvent,
	tree: ContentTree,
	policy: Policy,
	finders: Finders,
): Work<Scan> {
	const actions = actionsOf(event, policy);
	const channel = injectionChannel(event, actions);
	const { find, masks } = finders.select(maskTypesOf(event));
	const scan: Scan = {
		tree,
		actions,
		sensitive: new Map(),
		toMask: new Map(),
		stripped: new Map(),
		hiddenRemoved: 0,
	};

	// What matters in restoring is which values come back, and their tokens say that.
	if (event.kind === 'detokenize') return scan;

	let sincePause = 0;
	for (const leaf of tree.leaves) {
		const { field, parentField } = leaf;
		let { text } = leaf;
		const long = text.length > SLICE_LENGTH;

		if (channel && leaf.judged && leaf.form !== 'number') {
			const found = long
				? yield* strongestInjection(text, channel, field)
				: findInjection(text, channel, field);
			if (found && isStronger(found, scan.injection))
				scan.injection = { ...found, path: finders.safePath(pathOf(leaf)) };
		}

		if (event.mask?.stripHidden && leaf.chosen && leaf.form !== 'number') {
			const hidden = yield* findHiddenText(text);
			if (hidden.length) {
				text = replaceRanges(text, hidden, () => '');
				scan.stripped.set(leaf, text);
				scan.hiddenRemoved += hidden.length;
			}
		}

		const spans = long
			? yield* findInSlices(text, (slice) => find(slice, field, parentField))
			: find(text, field, parentField);
		if (spans.length) {
			const masked = ({ type, alsoTypes }: Span): boolean =>
				leaf.chosen && (masks(type) || alsoTypes?.some(masks) === true);
			const toMask = spans.filter(masked);
			if (toMask.length) scan.toMask.set(leaf, toMask);
			if (leaf.judged && !isRequestHeader(event, leaf)) {
				for (const span of spans) {
					const { type } = span;
					const exposed = !masked(span) && !leaf.always;
					const known = scan.sensitive.get(type);
					if (!known || (exposed && !known.exposed))
						scan.sensitive.set(type, { path: finders.safePath(pathOf(leaf)), exposed });
				}
			}
		}

		sincePause += text.length + COST_OF_A_LEAF;
		if (sincePause > CHARACTERS_PER_PAUSE) {
			sincePause = 0;
			yield;
		}
	}
	return scan;
}

function actionsOf(
	{ kind, tool = '', args, text, cwd }: FirewallEvent,
	{ wrappers }: Policy,
): Action[] {
	if (kind !== 'tool_call' && kind !== 'workflow_step') return [];
	return [args, text].flatMap((content) =>
		content === undefined ? [] : readActions({ tool, args: content, cwd }, { wrappers }),
	);
}

function injectionChannel(
	{ kind }: FirewallEvent,
	actions: Action[],
): 'prompt' | 'tool_result' | undefined {
	if (kind === 'tool_result') return kind;
	if (kind === 'tokenize') return undefined;
	// No model reads a command, a query or a file as it is written.
	if (kind === 'tool_call' && actions.some(({ type }) => type !== 'network')) return undefined;
	return 'prompt';
}

function* strongestInjection(
	text: string,
	channel: 'prompt' | 'tool_result',
	field?: string,
): Work<Injection | undefined> {
	const inSlice = (slice: string): Injection[] =>
		[findInjection(slice, channel, field) ?? []].flat();
	const all = yield* findInSlices(text, inSlice, { join: false });
	return all.reduce<Injection | undefined>(
		(best, found) => (isStronger(found, best) ? found : best),
		undefined,
	);
}

function isStronger(found: Injection, best?: Injection): boolean {
	if (!best) return true;
	return found.certainty === best.certainty
		? found.score > best.score
		: found.certainty === 'clear';
}

/** A Webhook node's item holds the caller's own sign-in, which is not what the step is about. */
function isRequestHeader({ kind, args }: FirewallEvent, leaf: Leaf): boolean {
	return (
		kind !== 'tool_result' &&
		leaf.parentField === 'headers' &&
		leaf.parent.depth === 2 &&
		'webhookUrl' in Object(args)
	);
}
