import type { Json } from '../../common/json';
import type { FirewallEvent } from '../../policy/event';
import type { ReviewRow } from '../../store/tables';
import type { Keyring } from '../keyring';
import type { Review } from '../review';

/** What a list of reviews shows. Long content is cut there, and stands whole in `Held`. */
export type ReviewView = Pick<
	Review,
	| 'kind'
	| 'tool'
	| 'surface'
	| 'cwd'
	| 'reason'
	| 'riskScore'
	| 'findings'
	| 'summary'
	| 'content'
	| 'contentCut'
>;

export interface Held {
	event: FirewallEvent;
	content?: Json;
}

export type Outcome = Pick<Review, 'reviewer' | 'note'>;

/** The encrypted parts of a review's row. */
interface Parts {
	view: ReviewView;
	held: Held;
	outcome: Outcome;
}

type RowWith<Column extends keyof ReviewRow> = Pick<ReviewRow, 'id' | Column>;

/** A part opens only as that part of that review. */
export function sealPart<Name extends keyof Parts>(
	keyring: Keyring,
	id: string,
	name: Name,
	part: Parts[Name],
): string {
	return keyring.seal(part, `${name} ${id}`);
}

export function viewOf(keyring: Keyring, row: RowWith<'sealed_view'>): ReviewView {
	return keyring.open(row.sealed_view, `view ${row.id}`);
}

export function heldIn(keyring: Keyring, row: RowWith<'sealed_held'>): Held {
	return keyring.open(row.sealed_held, `held ${row.id}`);
}

export function outcomeOf(keyring: Keyring, row: RowWith<'sealed_outcome'>): Outcome {
	return row.sealed_outcome ? keyring.open(row.sealed_outcome, `outcome ${row.id}`) : {};
}
