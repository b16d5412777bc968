import type { FirewallClient } from '../client/client';
import { isJsonObject, type Json, type JsonObject } from '../common/json';
import { SIGN } from '../conversation/notices';
import type { CallerRule, FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';
import type { Adapter, HookRequest } from './adapter';

const KINDS = { before: 'tool_call', after: 'tool_result', prompt: 'prompt' } as const;
const OUTCOMES = {
	before: 'This call was not run',
	after: 'The tool ran, but its result was withheld',
	prompt: 'This prompt was not sent',
};

// Written back to a file, the placeholder would destroy the secret that it stands for.
const MASKED_SECRET = /tok_secret_[a-z2-7]{12}/;
const USES_MASKED_SECRET: CallerRule = {
	id: 'masked-secret',
	action: 'block',
	reason:
		'It holds a tok_secret_ placeholder, which is not the real value. Edit around that line, or read the secret from its variable.',
};

export interface Question {
	agent: string;
	adapter: Adapter;
	request: HookRequest;
	/** Another hook of ours gets the same event, and holds it if that is needed. */
	isSecondOpinion?: boolean;
}

export async function answer(question: Question, client: FirewallClient): Promise<JsonObject> {
	const { adapter, request, isSecondOpinion } = question;
	const [verdict] = await client.judge([eventOf(question)]);
	const { decision, masked = {} } = verdict;
	if (decision === 'allow' || (decision === 'review' && isSecondOpinion)) {
		const changed = Object.keys(masked).length > 0;
		return (
			(changed && adapter.replaceResult?.((verdict.text ?? verdict.args)!)) ||
			adapter.pass(request.phase)
		);
	}
	if (decision === 'review' && request.canAsk) return adapter.ask!(`${SIGN} ${verdict.reason}`);
	return refuse(adapter, request, `${verdict.reason}${nextStepOf(verdict)}`);
}

/** Without a request, the input was unreadable, and is taken for a call. */
export function refuse(
	adapter: Adapter,
	request: HookRequest | undefined,
	reason: string,
): JsonObject {
	const phase = request?.phase ?? 'before';
	return (
		adapter.deny[phase]?.(`${SIGN} ${OUTCOMES[phase]}. ${reason}`, request) ?? adapter.pass(phase)
	);
}

function eventOf({ agent, adapter, request, isSecondOpinion }: Question): FirewallEvent {
	const { phase, tool, content, session, cwd, canAsk } = request;
	const event: FirewallEvent = { kind: KINDS[phase], surface: 'hook', agent, session, tool, cwd };
	if (phase === 'before') event.args = withoutCommentary(content);
	else if (typeof content === 'string') event.text = content;
	else event.args = content;

	event.review =
		canAsk || isSecondOpinion || !adapter.deny[phase] ? { skip: true } : { passOnRepeat: true };
	// Where the agent cannot be stopped, the trail must not claim that it was.
	if (!adapter.deny[phase]) event.observe = true;
	if (phase === 'after' && adapter.replaceResult) event.mask = { types: 'secrets' };
	if (phase === 'before' && MASKED_SECRET.test(JSON.stringify(content)))
		event.callerRules = [USES_MASKED_SECRET];
	return event;
}

/** An agent words a command's description anew each time, and a repeat must match its approval. */
function withoutCommentary(args: Json): Json {
	if (!isJsonObject(args) || typeof args.command !== 'string') return args;
	return Object.fromEntries(Object.entries(args).filter(([name]) => name !== 'description'));
}

function nextStepOf({ decision, reviewId, note }: Verdict): string {
	if (note) return ` The reviewer's note: ${note}`;
	if (decision !== 'review') return '';
	return ` It awaits review. Once the user has run "a2a-firewall review approve ${reviewId}" in their own terminal, the same request passes once.`;
}
