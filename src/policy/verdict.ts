import { toFirewallError, type ErrorCode } from '../common/errors';
import type { Json } from '../common/json';

export type Decision = 'allow' | 'block' | 'review';
export type Severity = 'low' | 'medium' | 'high' | 'critical';

/** Never holds a matched secret or personal value. */
export interface Finding {
	rule: string;
	category: string;
	severity: Severity;
	/** What this finding asks for; `allow` only informs. */
	action: Decision;
	/** Where in the content, such as `items[2].note`; empty for plain text. */
	path: string;
	reason: string;
	/** For secrets and personal data: the entity type and its data class. */
	type?: string;
	dataClass?: string;
}

export interface Judgement {
	decision: Decision;
	/** From 0 to 1. */
	riskScore: number;
	/** Strictest first. */
	findings: Finding[];
	/** One or two sentences that a person or a model can act on. */
	reason: string;
	/** In observe mode: the decision that enforce mode would have given. */
	warned?: 'block' | 'review';
}

/** Masked content comes with every decision; restored content comes with `allow` only. */
export interface Rewritten {
	text?: string;
	args?: Json;
	carried?: Json;
	/** How many values of each entity type became tokens. */
	masked?: Record<string, number>;
	/** Each token's value, when `mask.returnValues` asked for it. */
	values?: Record<string, string | number>;
	hiddenRemoved?: number;
	restored?: number;
	/** Tokens that are unknown, expired or of another scope. They make the decision `block`. */
	unresolved?: string[];
}

export interface Verdict extends Judgement, Rewritten {
	/** The event's id, or the one made for it. Absent when nothing was recorded. */
	id?: string;
	/** Set when a review was opened, joined or used up. */
	reviewId?: string;
	/** The reviewer's note, when a repeated call is blocked because its review was rejected. */
	note?: string;
	/** The event's id had been judged before, so nothing new was recorded. */
	replayed?: boolean;
	/** Changes whenever policy, secrets or kill switches do: a cached verdict is then stale. */
	revision?: string;
	/** Set when the event could not be judged. The decision is then `block`. */
	error?: { code: ErrorCode; message: string };
}

/** The verdict for an event that could not be judged. */
export function failedVerdict(cause: unknown): Verdict {
	const { code, message } = toFirewallError(cause);
	const finding: Finding = {
		rule: 'firewall-error',
		category: 'error',
		severity: 'high',
		action: 'block',
		path: '',
		reason: message,
	};
	return {
		decision: 'block',
		riskScore: 1,
		findings: [finding],
		reason: message,
		error: { code, message },
	};
}
