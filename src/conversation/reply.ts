import { FirewallError } from '../common/errors';
import type { Json } from '../common/json';
import { ENTITY_TYPES } from '../detect/sensitive/entity-types';
import { findTokens, restoreValue } from '../detect/token';
import type { CallerRule, FirewallEvent } from '../policy/event';
import type { Verdict } from '../policy/verdict';
import { judgeAndWait } from './await-review';
import type { TokenValues } from './held-values';
import { mapLeaves } from './map-leaves';
import { callRefusal, withheldNotice } from './notices';
import { eventOf, originOf, type Conversation, type Passage } from './passage';
import { TextRestorer } from './text-restorer';

export interface ProposedCall {
	tool: string;
	/** As the model wrote them, tokens included. Undefined if they could not be read. */
	args: Json | undefined;
}

export type CallOutcome =
	/** `args` are restored: the very object that was proposed, if it held no token. */
	| { allowed: true; args: Json; verdict: Verdict }
	| { allowed: false; refusal: string; verdict: Verdict };

const UNREADABLE: CallerRule = {
	id: 'unreadable-call',
	action: 'block',
	reason: 'Its arguments could not be read, so it could not be judged. Send them as valid JSON.',
};

const UNKNOWN_TOKEN: CallerRule = {
	id: 'unknown-token',
	action: 'block',
	reason:
		'It holds a tok_ placeholder that this conversation does not hold. Copy it exactly, or ask for the value again.',
};

// Detectors know these by their shape alone.
const SELF_EVIDENT = /^tok_(email|iban)_/;

/** The way back from the model, with the values that its request held and no others. */
export class Reply {
	private readonly givenBack = new Set<string>();
	private unremembered?: Record<string, string | number>;

	constructor(
		private readonly conversation: Conversation,
		readonly values: TokenValues,
		/** Tokens that the request came with. They are someone else's to restore. */
		private readonly foreignTokens: Set<string>,
	) {}

	restoreText(text: string): string {
		const restorer = this.textRestorer();
		return restorer.push(text) + restorer.flush();
	}

	textRestorer(): TextRestorer {
		return new TextRestorer(this.values.size ? (token) => this.giveBack(token) : undefined);
	}

	/** For a call that something else will judge. `used` collects the values that were put back. */
	restoreArgs(args: Json, used: Record<string, string | number> = {}): Json {
		if (!this.values.size) return args;
		const valueOf = (token: string): string | number | undefined => {
			const value = this.giveBack(token);
			if (value !== undefined) used[token] = value;
			return value;
		};
		return mapLeaves(args, (leaf) =>
			typeof leaf === 'string' ? restoreValue(leaf, valueOf) : leaf,
		);
	}

	/** Restores, judges and records the calls, and waits a bounded time for those under review. */
	async judgeCalls(calls: ProposedCall[]): Promise<CallOutcome[]> {
		if (!calls.length) return [];
		const events = calls.map((call) => this.callEvent(call));
		const verdicts = await judgeAndWait(events, this.conversation);
		return verdicts.map((verdict, index) =>
			verdict.decision === 'allow'
				? { allowed: true, args: events[index].args ?? null, verdict }
				: { allowed: false, refusal: callRefusal(calls[index].tool, verdict), verdict },
		);
	}

	/** For a reply that is another agent's word: the notice that replaces each passage that is stopped. */
	async judgeResults(passages: Passage[]): Promise<Array<string | undefined>> {
		if (!passages.length) return [];
		const unmasked = { ...this.conversation, mask: undefined };
		const verdicts = await unmasked.client.judge(
			passages.map((passage) => ({ ...eventOf(passage, unmasked), review: { skip: true } })),
		);
		return verdicts.map((verdict, index) =>
			verdict.decision === 'allow' ? undefined : withheldNotice(passages[index], verdict),
		);
	}

	/**
	 * Await it before restored content is passed on. A chat memory may keep the reply and drop the
	 * message that gave a value away, and the reply must still be masked when it comes back.
	 */
	async remember(): Promise<void> {
		const { conversation, unremembered: knownValues } = this;
		if (!knownValues) return;
		this.unremembered = undefined;
		const [{ error }] = await conversation.client.judge([
			{
				kind: 'tokenize',
				text: '',
				knownValues,
				mask: { types: [], memories: conversation.memories },
				purpose: 'Remember the values restored in a reply',
				review: { skip: true },
				...originOf(conversation),
			},
		]);
		if (error) throw new FirewallError(error.code, error.message);
	}

	private giveBack(token: string): string | number | undefined {
		const value = this.values.get(token);
		if (value !== undefined && !this.givenBack.has(token) && !SELF_EVIDENT.test(token)) {
			this.givenBack.add(token);
			(this.unremembered ??= {})[token] = value;
		}
		return value;
	}

	private callEvent({ tool, args }: ProposedCall): FirewallEvent {
		const fault = args === undefined ? UNREADABLE : this.hasUnknownToken(args) && UNKNOWN_TOKEN;
		const knownValues = {};
		return {
			kind: 'tool_call',
			tool,
			args: args === undefined ? {} : this.restoreArgs(args, knownValues),
			knownValues,
			review: { passOnRepeat: true },
			callerRules: fault && !this.conversation.observe ? [fault] : undefined,
			...originOf(this.conversation),
		};
	}

	/** A damaged, invented or forgotten token. Other systems' names, such as `tok_visa_…`, are none. */
	private hasUnknownToken(args: Json): boolean {
		if (!this.conversation.mask) return false;
		return findTokens(JSON.stringify(args)).some(
			({ token, label }) =>
				!this.values.has(token) &&
				!this.foreignTokens.has(token) &&
				(ENTITY_TYPES.some(({ type }) => type === label) ||
					[...this.values.keys()].some((held) => held.startsWith(`tok_${label}_`))),
		);
	}
}
