import { joinSpans, type Span } from '../span';
import { findAddresses } from './addresses/in-prose';
import { findAssignments } from './assignments';
import type { Context } from './context';
import { findEmails, isOneEmail } from './email';
import { findLabelledValue, isSecretLabel } from './labelled-values';
import { findLandmarks } from './landmarks';
import { findNames } from './names/in-prose';
import { findNumbers } from './numbers';
import type { Scan } from './scan';
import { findSecrets } from './secrets';
import { labelledCells } from './tables';

export type Recogniser = (text: string, field: Context | undefined) => Span[];

const NOT_NUMBERS = ['email', 'person', 'address'];
/** Keys, small numbers, timestamps and UUIDs: they hold nothing unless a field name says so. */
const PLAIN =
	/^(?:[a-z_][A-Za-z_-]{0,18}|\d{1,9}|\d{4}-\d\d-\d\d(?:T[\d:.+Z-]{5,21})?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|)$/;

/** Runs the recognisers that the wanted types need. */
export function createRecogniser(types: ReadonlySet<string>): Recogniser {
	const wantsNumbers = [...types].some((type) => !NOT_NUMBERS.includes(type));
	const [wantsSecrets, wantsEmails, wantsNames, wantsAddresses] = ['secret', ...NOT_NUMBERS].map(
		(type) => types.has(type),
	);

	function findInValue(text: string, field: Context | undefined): Span[] {
		if (wantsEmails && isOneEmail(text) && !(field && isSecretLabel(field.label)))
			return [{ start: 0, end: text.length, type: 'email' }];
		const scan: Scan = {
			text,
			field,
			landmarks: findLandmarks(text),
			types,
			spans: [],
			things: undefined,
			language: undefined,
		};
		if (wantsNumbers) findNumbers(scan);
		if (wantsAddresses) findAddresses(scan);

		if (field?.direct) {
			const start = text.length - text.trimStart().length;
			findLabelledValue(scan, field.label, start, Math.max(start, text.trimEnd().length));
		}
		findAssignments(scan);
		if (wantsSecrets) findSecrets(scan);
		if (wantsEmails) findEmails(scan);
		if (wantsNames) findNames(scan);
		return scan.spans;
	}

	return (text, field) => {
		if ((!field || field.label === 'reference') && PLAIN.test(text)) return [];
		const inText = findInValue(text, field);
		const cells = labelledCells(text);
		if (cells.length === 0) return joinSpans(inText);
		// What a column's name says comes first, so that it decides the type.
		const inCells = cells.flatMap(({ start, end, column }) =>
			findInValue(text.slice(start, end), column).map((span) => ({
				start: start + span.start,
				end: start + span.end,
				type: span.type,
			})),
		);
		return joinSpans(inCells.concat(inText));
	};
}
