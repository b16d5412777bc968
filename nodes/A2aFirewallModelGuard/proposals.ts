import type { BindToolsInput } from '@langchain/core/language_models/chat_models';
import type { AIMessageChunk, ToolCall } from '@langchain/core/messages';
import type { ISupplyDataFunctions } from 'n8n-workflow';
import type { Json } from '../../src/common/json';
import type { ProposedCall, Reply } from '../../src/conversation';
import { gatingOf, handoverOf } from '../shared/gated-tools';

// How n8n's agents ask for structured output. No tool runs: the arguments are the answer.
const ANSWER_TOOL = 'format_final_json_response';

export interface Rulings {
	/** The calls that go on to the agent, restored. */
	calls: ToolCall[];
	refusals: string[];
}

/** Decides who judges each call that a model proposes. */
export class Proposals {
	constructor(
		private readonly context: ISupplyDataFunctions,
		private readonly tools: BindToolsInput[],
	) {}

	get wantsStructuredAnswer(): boolean {
		const tool = this.toolNamed(ANSWER_TOOL) as { metadata?: { sourceNodeName?: string } };
		return tool !== undefined && !tool.metadata?.sourceNodeName;
	}

	async rule(message: Partial<AIMessageChunk>, reply: Reply): Promise<Rulings> {
		const proposed = message.tool_calls ?? [];
		const own = proposed.filter((call) => !this.isAnswer(call) && !this.isGated(call));
		const outcomes = await reply.judgeCalls([
			...own.map(({ name, args }): ProposedCall => ({ tool: name, args })),
			...(message.invalid_tool_calls ?? []).map(({ name = '' }) => ({
				tool: name,
				args: undefined,
			})),
		]);
		const calls = proposed.flatMap((call): ToolCall[] => {
			const withArgs = (args: Json): ToolCall[] => [{ ...call, args: args as ToolCall['args'] }];
			if (this.isAnswer(call)) return withArgs(reply.restoreArgs(call.args));
			if (this.isGated(call)) return withArgs(this.leaveToGate(call, reply));
			const outcome = outcomes[own.indexOf(call)];
			return outcome.allowed ? withArgs(outcome.args) : [];
		});
		return { calls, refusals: outcomes.flatMap((each) => (each.allowed ? [] : each.refusal)) };
	}

	private leaveToGate({ id, name, args }: ToolCall, reply: Reply): Json {
		const { calls, values } = handoverOf(this.context);
		if (id) calls[id] = name;
		return gatingOf(this.toolNamed(name))?.isModel ? args : reply.restoreArgs(args, values);
	}

	private isAnswer({ name }: ToolCall): boolean {
		return name === ANSWER_TOOL && this.wantsStructuredAnswer;
	}

	private isGated({ name }: ToolCall): boolean {
		return gatingOf(this.toolNamed(name)) !== undefined;
	}

	private toolNamed(name: string): BindToolsInput | undefined {
		return this.tools.find((tool) => 'name' in tool && tool.name === name);
	}
}
