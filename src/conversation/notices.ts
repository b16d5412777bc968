import type { Verdict } from '../policy/verdict';
import type { Passage } from './passage';

/** Starts every text that the firewall puts into a conversation. */
export const SIGN = '[A2A Firewall]';

export function withheldNotice({ role }: Passage, { reason }: Verdict): string {
	return `${SIGN} This ${role === 'tool' ? 'tool result' : 'message'} was withheld. ${reason}`;
}

export function requestRefusal(verdict: Verdict): string {
	return refusal('This request was not sent to the model', 'sent', verdict);
}

export function callRefusal(tool: string, verdict: Verdict): string {
	return refusal(`The call to ${tool || 'a tool'} was not run`, 'proposed', verdict);
}

function refusal(outcome: string, repeated: string, { decision, reason, note }: Verdict): string {
	if (decision === 'review') {
		return `${SIGN} ${outcome}: it awaits review. ${reason} After approval it passes once when it is ${repeated} again.`;
	}
	return `${SIGN} ${outcome}. ${reason}${note ? ` The reviewer's note: ${note}` : ''}`;
}
