import { createLiteralFinder } from '../literals';
import { joinSpans, type Range, type Span } from '../span';
import { streetLineEnd } from './addresses/locality';
import { contextOfField } from './context';
import { ENTITY_TYPES } from './entity-types';
import { createRecogniser } from './recognise';
import { createRegisteredFinder } from './registered';
import { findInPlainView, wholeTokens } from './view';

export interface SensitiveOptions {
	/** Default: every built-in type and every pattern. */
	types?: readonly string[];
	/** Users' own patterns. */
	patterns?: { type: string; find(text: string): Range[] }[];
	/** Values that are never findings, whatever their letter case, spaces and hyphens. */
	leaveAlone?: readonly string[];
	/** Found wherever they appear, encoded or not. */
	registeredSecrets?: readonly string[];
}

/** Returns sorted, disjoint spans. `field` and `parentField` name the place of the text in its item. */
export type SensitiveFinder = (text: string, field?: string, parentField?: string) => Span[];

const comparable = (value: string): string => value.toLowerCase().replace(/[\s()-]/g, '');

function createLeaveAloneFilter(
	values: readonly string[],
): (text: string, spans: Span[]) => Span[] {
	const whole = new Set(values.map(comparable));
	const findValues = createLiteralFinder(values.map((value) => value.trim()));
	return (text, spans) => {
		// The street in a firm's full address is left alone along with it, and the town with the street.
		const ranges = findValues(text);
		let next = 0;
		return spans.filter(({ start, end, type }) => {
			const ownEnd = type === 'address' ? streetLineEnd(text, start, end) : end;
			while (next < ranges.length && ranges[next].end < ownEnd) next++;
			const isListed = (to: number): boolean => whole.has(comparable(text.slice(start, to)));
			return !(ranges[next]?.start <= start) && !isListed(end) && !isListed(ownEnd);
		});
	};
}

export function createSensitiveFinder(options: SensitiveOptions = {}): SensitiveFinder {
	const { leaveAlone = [], registeredSecrets = [] } = options;
	const types = new Set(options.types ?? ENTITY_TYPES.map(({ type }) => type));
	const patterns = (options.patterns ?? []).filter(({ type }) => !options.types || types.has(type));
	const recognise = createRecogniser(types);
	const dropLeftAlone = leaveAlone.length > 0 ? createLeaveAloneFilter(leaveAlone) : undefined;
	const findRegistered =
		types.has('secret') && registeredSecrets.length > 0
			? createRegisteredFinder(registeredSecrets)
			: undefined;

	return (text, field, parentField) => {
		const context = field ? contextOfField(field, parentField) : undefined;
		let spans = findInPlainView(text, recognise, context);
		if (patterns.length > 0) {
			const own = patterns.flatMap((pattern) =>
				outsideTokens(text, pattern.find(text), pattern.type, overlaps),
			);
			spans = joinSpans(own.concat(spans));
		}
		if (dropLeftAlone && spans.length > 0) spans = dropLeftAlone(text, spans);
		const registered = findRegistered?.(text);
		return registered?.length
			? joinSpans(outsideTokens(text, registered, 'secret', contains).concat(spans))
			: spans;
	};
}

const overlaps = (token: Range, range: Range): boolean => token.start < range.end;
/** A token's look-alike must not hide a registered secret by taking its first letters. */
const contains = (token: Range, range: Range): boolean =>
	token.start <= range.start && range.end <= token.end;

/** The sorted ranges that no vault token claims, as spans. */
function outsideTokens(
	text: string,
	ranges: Range[],
	type: string,
	claims: typeof overlaps,
): Span[] {
	const tokens = ranges.length > 0 ? wholeTokens(text) : [];
	let next = 0;
	return ranges.flatMap(({ start, end }) => {
		while (next < tokens.length && tokens[next].end <= start) next++;
		const isClaimed = next < tokens.length && claims(tokens[next], { start, end });
		return start < end && !isClaimed ? [{ start, end, type }] : [];
	});
}
