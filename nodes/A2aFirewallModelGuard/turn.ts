import type { BindToolsInput } from '@langchain/core/language_models/chat_models';
import { AIMessageChunk, type BaseMessage, type MessageContent } from '@langchain/core/messages';
import { NodeOperationError, type IDataObject } from 'n8n-workflow';
import { SIGN, type ScreenedRequest } from '../../src/conversation';
import { toFirewallError } from '../../src/common/errors';
import { handoverOf } from '../shared/gated-tools';
import { copyOfCalls } from './call-copies';
import { Proposals } from './proposals';
import { ReplyText } from './reply-text';
import { Request } from './request';
import type { Setting } from './setting';
import { TurnLog } from './turn-log';

export interface Turn {
	messages: BaseMessage[];
	tools: BindToolsInput[];
	isStreamed: boolean;
	/** Asks the real model. A reply that is not streamed is its only piece. */
	ask(screened: BaseMessage[]): Promise<AsyncIterable<AIMessageChunk> | AIMessageChunk[]>;
}

type Pieces<Result> = AsyncGenerator<AIMessageChunk, Result>;

/** One request and its reply, in the pieces that the agent may see. */
export async function* guardTurn(setting: Setting, turn: Turn): Pieces<void> {
	const log = new TurnLog(setting.context, { messageCount: turn.messages.length });
	try {
		log.end(yield* converse(setting, turn));
	} catch (error) {
		log.fail(error);
		throw error;
	}
}

async function* converse(setting: Setting, turn: Turn): Pieces<IDataObject> {
	const screened = await screen(setting, turn.messages);
	if ('refusal' in screened) return yield* refuse(setting, screened.refusal);
	const { messages, reply } = screened;

	const text = new ReplyText(reply, turn.isStreamed);
	let proposal: AIMessageChunk | undefined;
	for await (const piece of await turn.ask(messages)) {
		if (holdsCalls(piece)) proposal = proposal?.concat(piece) ?? piece;
		yield text.pass(piece);
	}
	const rest = text.flush();
	if (rest) yield new AIMessageChunk({ content: rest as MessageContent });

	const proposals = new Proposals(setting.context, turn.tools);
	const { calls, refusals } = await proposals.rule(proposal ?? {}, reply);
	const reasons = refusals.join('\n');
	await reply.remember();
	// The output parser would fail on the reason, and hide it.
	if (reasons && calls.length === 0 && proposals.wantsStructuredAnswer) {
		return yield* refuse(setting, reasons);
	}
	yield new AIMessageChunk({
		content: reasons && text.hasText ? `\n\n${reasons}` : reasons,
		tool_calls: calls,
		additional_kwargs: copyOfCalls(proposal?.additional_kwargs ?? {}, calls),
	});
	return {
		decision: refusals.length > 0 ? 'block' : 'allow',
		valuesMasked: reply.values.size,
		calls: calls.map(({ name }) => name),
		refusals,
	};
}

/** Never rejects. */
async function screen(
	{ context, screener, conversation, isSubAgent }: Setting,
	messages: BaseMessage[],
): Promise<(ScreenedRequest & { allowed: true; messages: BaseMessage[] }) | { refusal: string }> {
	try {
		const userRole = isSubAgent ? 'assistant' : 'user';
		const request = new Request(messages, handoverOf(context).calls, userRole);
		const screened = await screener.screen(conversation, request.passages);
		if (!screened.allowed) return screened;
		return { ...screened, messages: request.rebuild(screened.contents) };
	} catch (error) {
		const cause = toFirewallError(error).message;
		return { refusal: `${SIGN} This request was not sent to the model. ${cause}` };
	}
}

/** An error, unless LangChain would then take the request to a model that has no guard. */
async function* refuse(setting: Setting, reason: string): Pieces<IDataObject> {
	if (!setting.unguardedFallback) {
		const error = new NodeOperationError(setting.context.getNode(), reason);
		// n8n replaces a message that names a code such as ECONNREFUSED with general words.
		throw Object.assign(error, { message: reason });
	}
	yield new AIMessageChunk(reason);
	return { decision: 'block', refusals: [reason] };
}

function holdsCalls(piece: AIMessageChunk): boolean {
	const { tool_calls: calls, tool_call_chunks: chunks, invalid_tool_calls: invalid } = piece;
	return Boolean(calls?.length || chunks?.length || invalid?.length);
}
