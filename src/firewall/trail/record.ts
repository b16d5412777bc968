import type { EventKind } from '../../policy/event';
import type { Decision } from '../../policy/verdict';
import type { TrailRow } from '../../store/tables';

/** `warned`: let through in observe mode, where enforce mode would have stopped it. */
export type RecordedDecision = Decision | 'warned';

/** Those of verdicts and of reviews, by which the trail is filtered. */
export const DECISIONS = ['block', 'review', 'warned', 'allow', 'approved', 'rejected', 'expired'];

export interface RecordDetail {
	kind?: EventKind;
	risk?: number;
	reason?: string;
	findings?: { rule: string; action: Decision; category?: string; path?: string; type?: string }[];
	/** A masked outline of a call: its command, file or URL, or else its argument names. */
	summary?: string;
	/** Keyed hash of exactly what was judged. */
	digest?: string;
	/** For an injection, the same without the ids of tokens. */
	wording?: string;
	/** The decision that enforce mode would have given. */
	warned?: 'block' | 'review';
	/** Of a flagged event: its session never comes again, so an exception for it is of no use. */
	singleRun?: boolean;
	review?: string;
	masked?: Record<string, number>;
	restored?: number;
	purpose?: string;
	destination?: string;
	/** Who made a change or decided a review. */
	by?: string;
}

export interface TrailRecord extends Omit<TrailRow, 'type' | 'decision' | 'detail'> {
	/** `break`: the signed head was found altered, and the chain went on from what was there. */
	type: 'verdict' | 'review' | 'change' | 'break';
	/** For a review, how it ended; for a change, what changed, such as `policy` or `key-created`. */
	decision: RecordedDecision | (string & {});
	detail: RecordDetail;
}

export type NewRecord = Pick<TrailRecord, 'type' | 'decision' | 'detail'> &
	Partial<Pick<TrailRecord, 'surface' | 'agent' | 'session' | 'tool' | 'rule' | 'task'>>;

export function toRecord(row: TrailRow): TrailRecord {
	return {
		...row,
		type: row.type as TrailRecord['type'],
		detail: JSON.parse(row.detail) as RecordDetail,
	};
}
