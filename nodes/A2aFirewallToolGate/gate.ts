import { NodeHelpers } from 'n8n-workflow';
import type { FirewallClient } from '../../src/client/client';
import type { Json, JsonObject } from '../../src/common/json';
import { SIGN } from '../../src/conversation/notices';
import { findTokens } from '../../src/detect/token';
import type { FirewallEvent, MaskLevel } from '../../src/policy/event';
import { failedVerdict, type Verdict } from '../../src/policy/verdict';
import { agentFirewallOf } from '../shared/agent-firewall';
import { engineOf, type NodeContext } from '../shared/engine';
import { valuesRestoredIn } from '../shared/gated-tools';
import { asContent, contentOf, expectItem, withoutVerdicts } from '../shared/items';
import { textReader } from '../shared/parameters';
import { Scopes } from '../shared/scopes';
import { itemAt, keyOf, type Place } from '../shared/requester';
import type { Route } from './routes';

export interface Call {
	route: Route;
	/** As the model wrote them, with their tokens. */
	args: JsonObject;
}

/** What the model reads in place of a result. `verdict` is for the editor. */
export interface Notice {
	notice: string;
	verdict: Verdict;
}

export type Ruling = { args: JsonObject } | Notice;

export function refusal(verdict: Verdict, cause = verdict.reason): Notice {
	return { notice: `${SIGN} This call was not run. ${cause}`, verdict };
}

export function withheld(verdict: Verdict): Notice {
	return {
		notice: `${SIGN} The tool ran, but its result was withheld. ${verdict.reason}`,
		verdict,
	};
}

/** Asks the firewall about the calls and results of one agent item, whichever way n8n runs them. */
export class Gate {
	private readonly common: Partial<FirewallEvent>;
	private readonly userInput: JsonObject;
	private readonly maskLevel: MaskLevel;

	/** `itemIndex` is where this context's expressions find the item at `origin`. */
	static async open(context: NodeContext, origin: Place, itemIndex: number): Promise<Gate> {
		const { client } = await agentFirewallOf(context, origin);
		return new Gate(context, client, origin, itemIndex);
	}

	private constructor(
		private readonly context: NodeContext,
		readonly firewall: FirewallClient,
		private readonly origin: Place,
		itemIndex: number,
	) {
		const option = (name: string, label: string): string | undefined =>
			textReader(context, `options.${name}`, label)(itemIndex);
		this.userInput = withoutVerdicts(itemAt(origin));
		this.maskLevel = (option('mask', 'Mask in Results') ?? 'secrets') as MaskLevel;

		const scopes = new Scopes(context);
		const scope = scopes.of(this.userInput, option('tokenScope', 'Token Scope'));
		scopes.use(scope);
		this.common = {
			surface: 'tool-gate',
			scope,
			...scopes.sessionFields(scope),
			otherScopes: scopes.used,
			otherSessions: scopes.sessions,
		};
	}

	async judgeCall(call: Call, callbackUrl?: string): Promise<Ruling | { reviewId: string }> {
		const { route, args } = call;
		this.rememberTokens(args);
		const verdict = await this.judge({
			kind: 'tool_call',
			tool: route.tool,
			args,
			restore: !route.isModel,
			purpose: route.tool,
			userInput: this.userInput,
			knownValues: valuesRestoredIn(this.context, args),
			review: { callbackUrl },
		});
		const { decision, reviewId } = verdict;
		if (decision === 'review' && reviewId) return { reviewId };
		return decision === 'allow' ? allowed(call, verdict) : refusal(verdict);
	}

	/** Ends the wait for a held call. An approval gives the reviewed arguments, once. */
	async release(call: Call, reviewId: string): Promise<Ruling> {
		const claim = `${this.context.getInstanceId()}:${this.context.getExecutionId()}:${reviewId}`;
		const [{ status, note, verdict }] = await this.firewall.releaseReviews([reviewId], claim);
		if (verdict.decision === 'allow') return allowed(call, verdict);
		if (status === 'expired') return refusal(verdict, 'It needed approval, and none came in time.');
		if (status !== 'rejected') return refusal(verdict);
		return refusal(verdict, `A reviewer rejected it.${await this.quote(note, call)}`);
	}

	/** A tool's result or error as the model may read it. Never rejects. */
	async inspect({ tool }: Route, result: Json): Promise<{ result: Json } | Notice> {
		try {
			const verdict = await this.judge({
				kind: 'tool_result',
				tool,
				...asContent(result),
				mask: { types: this.maskLevel, stripHidden: true, knownTokens: this.knownTokens() },
				review: { skip: true },
			});
			return verdict.decision === 'allow' ? { result: contentOf(verdict) } : withheld(verdict);
		} catch (error) {
			return withheld(failedVerdict(error));
		}
	}

	/** The reviewer saw the restored values, and may have repeated them. */
	private async quote(note: string | undefined, { route }: Call): Promise<string> {
		if (!note) return '';
		const { text } = await this.judge({
			kind: 'tokenize',
			tool: route.tool,
			text: note,
			mask: { types: this.maskLevel, knownTokens: this.knownTokens() },
			review: { skip: true },
		});
		return text ? ` Their note: ${text}` : '';
	}

	private async judge(event: FirewallEvent): Promise<Verdict> {
		const [verdict] = await this.firewall.judge([{ ...this.common, ...event }]);
		return verdict;
	}

	/** The tokens of the agent's item and of its calls so far, through any gate. */
	private knownTokens(): string[] {
		const { runExecutionData } = engineOf(this.context);
		const byItem = (NodeHelpers.getContext(runExecutionData, 'flow').a2aFirewallTokens ??= {});
		return (byItem[keyOf(this.origin)] ??= [...tokensIn(this.userInput)]);
	}

	private rememberTokens(args: JsonObject): void {
		const known = this.knownTokens();
		for (const token of tokensIn(args).difference(new Set(known))) known.push(token);
	}
}

function allowed({ route, args }: Call, verdict: Verdict): Ruling {
	return { args: route.isModel ? args : expectItem(verdict.args) };
}

function tokensIn(content: JsonObject): Set<string> {
	return new Set(findTokens(JSON.stringify(content)).map(({ token }) => token));
}
