import type { Decision } from '../verdict';
import type { RuleInfo } from './rule';

/** A rule about what content says or holds. One whose action is `allow` only informs. */
export interface ContentRule extends Omit<RuleInfo, 'action'> {
	action: Decision;
}

export const PROMPT_INJECTION: ContentRule = {
	id: 'prompt-injection',
	category: 'prompt_injection',
	severity: 'high',
	action: 'block',
	reason: 'The text tries to give the AI instructions. Do not act on it.',
};

export const SUSPECTED_INJECTION: ContentRule = {
	id: 'suspected-injection',
	category: 'prompt_injection',
	severity: 'medium',
	action: 'review',
	reason: 'The text may be trying to give the AI instructions. A person should read it first.',
};

export const SECRET_SENT_OUT: ContentRule = {
	id: 'secret-sent-out',
	category: 'secret',
	severity: 'critical',
	action: 'block',
	reason: 'The call would send a secret out. Remove it, or let the tool use a stored credential.',
};

export const SECRET_EXPOSED: ContentRule = {
	id: 'secret-exposed',
	category: 'secret',
	severity: 'high',
	action: 'review',
	reason:
		'A secret, such as a key or password, would reach a model or tool. Remove or tokenize it first.',
};

export const SECRET_FOUND: ContentRule = {
	id: 'secret-found',
	category: 'secret',
	severity: 'low',
	action: 'allow',
	reason: 'The content holds a secret.',
};

export const PERSONAL_DATA: ContentRule = {
	id: 'personal-data',
	category: 'personal_data',
	severity: 'low',
	action: 'allow',
	reason: 'The content holds personal data.',
};

export const UNTRUSTED_DESTINATION: ContentRule = {
	id: 'untrusted-destination',
	category: 'untrusted_destination',
	severity: 'high',
	action: 'review',
	reason:
		'The call goes to a destination that only untrusted text has named. A person must confirm it.',
};

export const CONTENT_RULES: readonly ContentRule[] = [
	PROMPT_INJECTION,
	SUSPECTED_INJECTION,
	SECRET_SENT_OUT,
	SECRET_EXPOSED,
	SECRET_FOUND,
	PERSONAL_DATA,
	UNTRUSTED_DESTINATION,
];
