import { isPauseDue, type Work } from '../common/work';
import { costOf, pathOf, type ContentTree, type Leaf } from '../detect/content-tree';
import { findHiddenText } from '../detect/hidden-text';
import { findInjection, findInjectionInSlices, type Injection } from '../detect/injection';
import { findInSlices, replaceRanges, SLICE_LENGTH } from '../detect/slices';
import type { Span } from '../detect/span';
import { readActions, type Action } from './actions';
import type { FirewallEvent, MaskRequest } from './event';
import type { Finders } from './finders';
import type { Policy } from './policy';

/** What the detectors saw in one event. */
export interface Scan {
	event: FirewallEvent;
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

/** A scan that has read the event's actions, and has `SCAN_STEPS` before it. */
export function openScan(event: FirewallEvent, tree: ContentTree, policy: Policy): Scan {
	return {
		event,
		tree,
		actions: actionsOf(event, policy),
		injection: undefined,
		sensitive: new Map(),
		toMask: new Map(),
		stripped: new Map(),
		hiddenRemoved: 0,
	};
}

export const SCAN_STEPS: ((scan: Scan, finders: Finders) => Work<void>)[] = [
	scanForInjection,
	stripHiddenText,
	scanForSensitive,
];

export function* scanEvent(
	event: FirewallEvent,
	tree: ContentTree,
	policy: Policy,
	finders: Finders,
): Work<Scan> {
	const scan = openScan(event, tree, policy);
	for (const step of SCAN_STEPS) yield* step(scan, finders);
	return scan;
}

function* scanForInjection(scan: Scan, finders: Finders): Work<void> {
	const channel = injectionChannel(scan);
	if (!channel) return;
	for (const leaf of scan.tree.leaves) {
		if (!leaf.judged || leaf.form === 'number') continue;
		const { text, field } = leaf;
		const found =
			text.length > SLICE_LENGTH
				? yield* findInjectionInSlices(text, channel, field)
				: findInjection(text, channel, field);
		if (found && found.score > (scan.injection?.score ?? -Infinity))
			scan.injection = { ...found, path: finders.safePath(pathOf(leaf)) };
		if (isPauseDue(costOf(leaf))) yield;
	}
}

function* stripHiddenText(scan: Scan): Work<void> {
	if (!scan.event.mask?.stripHidden) return;
	for (const leaf of scan.tree.leaves) {
		if (!leaf.chosen || leaf.form === 'number') continue;
		const hidden = yield* findHiddenText(leaf.text);
		if (hidden.length) {
			scan.stripped.set(
				leaf,
				replaceRanges(leaf.text, hidden, () => ''),
			);
			scan.hiddenRemoved += hidden.length;
		}
		if (isPauseDue(costOf(leaf))) yield;
	}
}

function* scanForSensitive(scan: Scan, finders: Finders): Work<void> {
	// What matters in restoring is which values come back, and their tokens say that.
	if (scan.event.kind === 'detokenize') return;
	const { find, masks } = finders.select(maskTypesOf(scan.event));
	for (const leaf of scan.tree.leaves) {
		const { field, parentField } = leaf;
		const text = scan.stripped.get(leaf) ?? leaf.text;
		const spans =
			text.length > SLICE_LENGTH
				? yield* findInSlices(text, (slice) => find(slice, field, parentField))
				: find(text, field, parentField);
		if (spans.length) noteSensitive(scan, leaf, spans, masks, finders);
		if (isPauseDue(costOf(leaf))) yield;
	}
}

function noteSensitive(
	{ event, toMask, sensitive }: Scan,
	leaf: Leaf,
	spans: Span[],
	masks: (type: string) => boolean,
	finders: Finders,
): void {
	const isFinding = leaf.judged && !isRequestHeader(event, leaf);
	const masked: Span[] = [];
	for (const span of spans) {
		const { type, alsoTypes } = span;
		const isMasked = leaf.chosen && (masks(type) || alsoTypes?.some(masks) === true);
		if (isMasked) masked.push(span);
		const exposed = !isMasked && !leaf.always;
		const known = sensitive.get(type);
		if (isFinding && (!known || (exposed && !known.exposed)))
			sensitive.set(type, { path: finders.safePath(pathOf(leaf)), exposed });
	}
	if (masked.length) toMask.set(leaf, masked);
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

function injectionChannel({
	event: { kind },
	actions,
}: Scan): 'prompt' | 'tool_result' | undefined {
	if (kind === 'tool_result') return kind;
	if (kind === 'tokenize' || kind === 'detokenize') return undefined;
	// No model reads a command, a query or a file as it is written.
	if (kind === 'tool_call' && actions.some(({ type }) => type !== 'network')) return undefined;
	return 'prompt';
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
