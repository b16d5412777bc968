import { COST_OF_A_VALUE, isPauseDue, type Work } from '../../common/work';
import { costOf, type Leaf } from '../../detect/content-tree';
import { buildLiteralFinder } from '../../detect/literals';
import { findInSlices, SLICE_LENGTH } from '../../detect/slices';
import { joinOverlaps, type Range, type Span } from '../../detect/span';
import { findTokens, looksLikeJson, tokenLabel } from '../../detect/token';
import type { Scan } from '../../policy/scan';
import type { TokenValue } from './vault';

// Shorter values occur by chance, and are copies only where they stand as a word of their own.
const DISTINCTIVE_LENGTH = 8;
export const MIN_COPY_LENGTH = 3;
const MAX_COPY_LENGTH = 8192;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

export type Replace = (type: string, value: TokenValue) => string;

/**
 * Replaces, in the scan's tree, what the scan found and every other copy of those values.
 * A `known` value is replaced by its own token, wherever it stands.
 */
export function* maskContent(
	{ tree, toMask, stripped }: Pick<Scan, 'tree' | 'toMask' | 'stripped'>,
	replaceNew: Replace,
	known: Map<string, TokenValue>,
): Work<void> {
	const textOf = (leaf: Leaf): string => stripped.get(leaf) ?? leaf.text;

	const typeOfValue = new Map<string, string>();
	const knownTokens = new Map<string, string>();
	for (const [token, value] of known) {
		for (const spelling of spellingsOf(String(value))) {
			knownTokens.set(spelling, token);
			if (spelling.length >= MIN_COPY_LENGTH) typeOfValue.set(spelling, 'value');
		}
		if (isPauseDue(COST_OF_A_VALUE)) yield;
	}
	const replace: Replace = known.size
		? (type, value) => knownTokens.get(String(value)) ?? replaceNew(type, value)
		: replaceNew;

	const found = new Map<Leaf, Span[]>();
	for (const leaf of tree.leaves) {
		const spans = leaf.always
			? [wholeField(leaf.always, textOf(leaf), toMask.get(leaf))]
			: toMask.get(leaf);
		if (!spans) continue;
		found.set(leaf, spans);
		for (const { start, end, type } of spans) {
			if (end - start >= MIN_COPY_LENGTH && end - start <= MAX_COPY_LENGTH)
				typeOfValue.set(textOf(leaf).slice(start, end), type);
			if (isPauseDue(COST_OF_A_VALUE)) yield;
		}
	}
	if (!found.size && !stripped.size && !known.size) return;

	// A value that only its field name gave away may stand elsewhere without that name.
	const findValues = yield* buildLiteralFinder(typeOfValue.keys());
	const findCopies = (text: string): Span[] =>
		findValues(text)
			.filter((range) => isCopy(text, range))
			.map(({ start, end }) => ({
				start,
				end,
				type: typeOfValue.get(text.slice(start, end)) ?? 'value',
			}));

	for (const leaf of tree.leaves) {
		const text = textOf(leaf);
		const copies = !leaf.chosen
			? []
			: text.length > SLICE_LENGTH
				? yield* findInSlices(text, findCopies)
				: findCopies(text);
		const own = found.get(leaf);
		if (isPauseDue(costOf(leaf))) yield;
		if (!own && !copies.length) {
			if (text !== leaf.text) tree.set(leaf, text);
			continue;
		}
		const spans = outsideTokens(text, withCopies(own ?? [], copies));
		if (leaf.form === 'number') {
			tree.set(leaf, replace(spans[0].type, Number(text)));
			continue;
		}

		const isBareNumber = bareNumberTest(text);
		let masked = '';
		let copied = 0;
		for (const span of spans) {
			const value = text.slice(span.start, span.end);
			masked += text.slice(copied, span.start);
			masked += isBareNumber(span)
				? `"${replace(span.type, Number(value))}"`
				: replace(span.type, value);
			copied = span.end;
			if (isPauseDue(COST_OF_A_VALUE)) yield;
		}
		tree.set(leaf, masked + text.slice(copied));
	}
}

/** Most copies are the very spans that were found. */
function withCopies(own: Span[], copies: Span[]): Span[] {
	const isOwn = ({ start, end }: Span, index: number): boolean =>
		own[index]?.start === start && own[index].end === end;
	return copies.every(isOwn) ? own : joinOverlaps(own.concat(copies));
}

/** How a tool may echo a value that it was given. */
function spellingsOf(value: string): string[] {
	return [
		value.toLowerCase(),
		value.toUpperCase(),
		encodeURIComponent(value.toWellFormed()),
		JSON.stringify(value).slice(1, -1),
		value,
	];
}

/** A value keeps its detected type, and so the token that it has everywhere else. */
function wholeField(name: string, text: string, spans: Span[] = []): Span {
	const whole = spans.find(({ start, end }) => start === 0 && end === text.length);
	return whole ?? { start: 0, end: text.length, type: tokenLabel(name) };
}

export function isCopy(text: string, { start, end }: Range): boolean {
	return (
		end - start >= DISTINCTIVE_LENGTH ||
		!(WORD_CHARACTER.test(text[start - 1] ?? '') || WORD_CHARACTER.test(text[end] ?? ''))
	);
}

/** A token inside a token could not be restored in one pass. */
function outsideTokens(text: string, spans: Span[]): Span[] {
	const tokens = findTokens(text);
	if (!tokens.length) return spans;
	const pieces: Span[] = [];
	let next = 0;
	for (const { start, end, type } of spans) {
		while (next < tokens.length && tokens[next].end <= start) next++;
		let from = start;
		for (let index = next; index < tokens.length && tokens[index].start < end; index++) {
			if (tokens[index].start > from) pieces.push({ start: from, end: tokens[index].start, type });
			from = tokens[index].end;
		}
		if (from < end) pieces.push({ start: from, end, type });
	}
	return pieces;
}

/** In JSON text, a number's token needs quotes. Ask about spans in order. */
function bareNumberTest(text: string): (span: Range) => boolean {
	if (!looksLikeJson(text)) return () => false;
	let at = 0;
	let inString = false;
	return ({ start, end }) => {
		const value = text.slice(start, end);
		if (String(Number(value)) !== value || !Number.isFinite(Number(value))) return false;
		for (; at < start; at++) {
			if (text[at] === '\\') at++;
			else if (text[at] === '"') inString = !inString;
		}
		return !inString && /[\s:,[]/.test(text[start - 1]) && /[\s,\]}]/.test(text[end] ?? '');
	};
}
