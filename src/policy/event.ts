import type { Json } from '../common/json';

export const EVENT_KINDS = [
	'prompt',
	'tool_call',
	'tool_result',
	'model_output',
	// Judged as a prompt and as a tool call.
	'workflow_step',
	'tokenize',
	'detokenize',
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];

const KIND_OF_TASK = new Map<string, EventKind>([
	['llm_call', 'prompt'],
	['tool_call', 'tool_call'],
]);

/** A task type is free text. One that says nothing more is judged in every way. */
export const kindOfTask = (taskType = ''): EventKind =>
	KIND_OF_TASK.get(taskType.trim().toLowerCase()) ?? 'workflow_step';

/** `structured` is secrets and all personal data except names and street addresses. */
export type MaskLevel = 'secrets' | 'structured' | 'all';

export interface MaskRequest {
	/** A level or a list of entity types. Default: `all` for `tokenize`, else `structured`. */
	types?: MaskLevel | string[];
	/** Names or dotted paths of fields whose values become tokens, whatever they hold. */
	alwaysFields?: string[];
	/** Tokens of the event's scopes whose values become those tokens again, whatever their type. */
	knownTokens?: string[];
	/** Also remove invisible characters and instructions in hidden HTML. */
	stripHidden?: boolean;
	/** Return each token's value, so that a caller who had them can restore a reply by itself. */
	returnValues?: boolean;
	/**
	 * This agent's lists of values that went back into replies. `knownValues` are added to them, and
	 * those that the content holds are returned with `returnValues`, for the caller to mask.
	 */
	memories?: string[];
}

/** A rule that the caller evaluated and found to match. It can only tighten the verdict. */
export interface CallerRule {
	id: string;
	action: 'block' | 'review';
	reason: string;
}

export interface ReviewRequest {
	/** Called once none of the reviews that name this URL is pending. */
	callbackUrl?: string;
	/**
	 * For callers that cannot pause, and propose the same call again: it joins its pending review,
	 * passes once after an approval, and is blocked after a rejection.
	 */
	passOnRepeat?: boolean;
	/** Nobody will wait for a decision, so the verdict is recorded and no review is opened. */
	skip?: boolean;
}

export interface FirewallEvent {
	kind: EventKind;
	/** The content, when it is text. */
	text?: string;
	/** The content, when it has structure: a call's arguments, an item, a JSON result. */
	args?: Json;
	/** Data that travels with the content. It is masked in the same way, and not judged. */
	carried?: Json;

	tool?: string;
	agent?: string;
	/** The conversation or execution. */
	session?: string;
	/** The session is one run of a workflow, and never comes again. */
	singleRun?: boolean;
	/** Further sessions whose untrusted content may have reached this event. */
	otherSessions?: string[];
	/** Who asks, for the trail: `guard`, `inspect`, `dlp`, `tool-gate`, `proxy`, `hook`... */
	surface?: string;
	/** For the public backend only, whose permissions and rules go by it. */
	taskType?: string;
	/** Working directory of a tool call. */
	cwd?: string;
	destination?: string;
	/** Why tokens are restored. Required to restore. */
	purpose?: string;
	/** Makes a retry safe: the same id is recorded once, and refused with other content. */
	id?: string;

	/** The scope that tokens are made and restored under. Default: the session. */
	scope?: string;
	/** Further scopes whose tokens may be restored. */
	otherScopes?: string[];
	/** Replace sensitive values with tokens, after judging. Implied by kind `tokenize`. */
	mask?: MaskRequest;
	/** Replace tokens with their values, before judging. Implied by kind `detokenize`. */
	restore?: boolean;
	/** Values that the caller restored by itself, by their tokens. Records and notices leave them out. */
	knownValues?: Record<string, string | number>;
	/** Dotted paths in `args`; masking and restoring touch nothing else. */
	onlyFields?: string[];

	/** Who wrote a prompt. Default: `user`. */
	author?: 'system' | 'user';
	/** For a tool call: the user's own input, where the firewall has not seen it as a prompt. */
	userInput?: Json;

	callerRules?: CallerRule[];
	review?: ReviewRequest;
	/** Treat this event as if the policy were in observe mode. */
	observe?: boolean;
}
