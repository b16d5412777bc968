import { isPauseDue, type Work } from '../../common/work';
import { costOf, type Leaf } from '../../detect/content-tree';
import { findIdentifiers, type Identifier } from '../../detect/identifiers';
import { findInSlices, SLICE_LENGTH } from '../../detect/slices';
import type { Range } from '../../detect/span';
import type { FirewallEvent } from '../event';
import type { Scan } from '../scan';
import { fieldsAbove, isEnvelope, leavesWithin } from './embedded';
import { wordsOf } from './outgoing';

/** Where a destination was seen, as one character each so that memory stays small. */
export const Seen = {
	/** In the system's words or in a trusted field. */
	trusted: '+',
	byUser: '=',
	inToolResult: '?',
	/** In content that passed Inspect Response, which may later arrive as the user's message. */
	inspected: '!',
} as const;

export type Sighting = (typeof Seen)[keyof typeof Seen];

/** A field is trusted if its name ends with one of these, as `customer_email` does. */
const DEFAULT_TRUSTED_FIELDS = [
	'from',
	'sender',
	'email',
	'phone',
	'mobile',
	'iban',
	'account',
	'wallet',
	'username',
	'id',
];

const FILLER_WORDS = /^(?:address|addresses|addr|number|numbers|no|value|text|html|primary)$/;
// Whoever writes a mail can set these to anything.
const NEVER_TRUSTED = /reply.?to|return.?path|forward|notification.?to/i;
// A field that holds a sentence is free text, whatever its name.
const MAX_TRUSTED_LENGTH = 320;
const SENTENCE = /^(?:[^ ]* ){9}/;
const MAX_CACHED_PATHS = 2000;
const trustByPath = new WeakMap<string[], Map<string, boolean>>();
const HEADER_LINE = /([\w -]{1,30}):[ \t]*([^\r\n]*)(?:\r?\n|$)/y;

/** The destinations that an event names, and how far each can be trusted. */
export function* sightingsOf(
	event: FirewallEvent,
	scan: Pick<Scan, 'tree' | 'stripped'>,
	trustedFields = DEFAULT_TRUSTED_FIELDS,
): Work<Map<string, Sighting>> {
	const sightings = new Map<string, Sighting>();
	const freeText = freeTextSighting(event);
	if (!freeText) return sightings;
	const untrusted = freeText === Seen.inspected || freeText === Seen.inToolResult;

	function note(leaf: Leaf, text: string, identifiers: Identifier[]): void {
		if (!identifiers.length) return;
		const trustedRanges = untrusted ? trustedRangesOf(leaf, text, trustedFields) : [];
		for (const { key, kind, start, end } of identifiers) {
			// An id that fills a field is a record's own, and no part of anyone's prose.
			const isRecordsOwn =
				untrusted &&
				end - start === text.length &&
				leaf.field &&
				(kind === 'id' || kind === 'number');
			if (trustedRanges.some((range) => start >= range.start && start < range.end))
				sightings.set(key, Seen.trusted);
			else if (!isRecordsOwn) sightings.getOrInsert(key, freeText!);
		}
	}

	for (const leaf of yield* leavesWithin(scan.tree)) {
		// Stripping hidden characters can join the pieces of an address.
		const stripped = scan.stripped.get(leaf);
		for (const text of stripped ? [leaf.text, stripped] : [leaf.text]) {
			const identifiers =
				text.length > SLICE_LENGTH
					? yield* findInSlices(text, findIdentifiers, { join: false })
					: findIdentifiers(text);
			note(leaf, text, identifiers);
		}
		if (isPauseDue(costOf(leaf))) yield;
	}
	return sightings;
}

function freeTextSighting({ kind, surface, author }: FirewallEvent): Sighting | undefined {
	if (surface === 'inspect') return Seen.inspected;
	if (kind === 'tool_result') return Seen.inToolResult;
	if (kind === 'prompt') return author === 'system' ? Seen.trusted : Seen.byUser;
	return undefined;
}

function trustedRangesOf(leaf: Leaf, text: string, trustedFields: string[]): Range[] {
	if (leaf.form === 'key') return [];
	if (!isEnvelope(leaf)) {
		return isShort(text) && isTrustedField(fieldsAbove(leaf), trustedFields)
			? [{ start: 0, end: text.length }]
			: [];
	}
	// A mail or record as plain text begins with its fields, one to a line.
	const ranges: Range[] = [];
	HEADER_LINE.lastIndex = 0;
	for (let line; ranges.length < 20 && (line = HEADER_LINE.exec(text));) {
		if (isShort(line[2]) && isTrustedField([line[1]], trustedFields))
			ranges.push({ start: line.index, end: HEADER_LINE.lastIndex });
	}
	return ranges;
}

function isShort(text: string): boolean {
	return text.length <= MAX_TRUSTED_LENGTH && !SENTENCE.test(text);
}

/** The items of a batch have the same fields, so each is looked at once. */
function isTrustedField(names: string[], trustedFields: string[]): boolean {
	const known = trustByPath.getOrInsertComputed(trustedFields, () => new Map());
	const path = names.join('\n');
	if (path.length > MAX_TRUSTED_LENGTH) return false;
	if (known.size > MAX_CACHED_PATHS) known.clear();
	return known.getOrInsertComputed(path, () => endsWithTrustedName(names, trustedFields));
}

function endsWithTrustedName(names: string[], trustedFields: string[]): boolean {
	const spelled = names.toReversed().flatMap(wordsOf);
	const words = [...spelled];
	// `from.value[0].address` and `emailAddress` mean `from` and `email`.
	while (FILLER_WORDS.test(words.at(-1) ?? '')) words.pop();
	const barred = names.some((name) => NEVER_TRUSTED.test(name));
	return trustedFields.some((field) => {
		const wanted = `_${wordsOf(field).join('_')}`;
		const matches = [words, spelled].some((candidate) =>
			[wanted, `${wanted}s`].some((end) => `_${candidate.join('_')}`.endsWith(end)),
		);
		return matches && (!barred || NEVER_TRUSTED.test(field));
	});
}
