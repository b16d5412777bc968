import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import {
	BaseChatModel,
	type BaseChatModelCallOptions,
	type BindToolsInput,
} from '@langchain/core/language_models/chat_models';
import type { AIMessageChunk, BaseMessage, MessageContent } from '@langchain/core/messages';
import { ChatGenerationChunk, type ChatResult } from '@langchain/core/outputs';
import { NodeOperationError } from 'n8n-workflow';
import type { Setting } from './setting';
import { guardTurn } from './turn';

type CallOptions = Partial<BaseChatModelCallOptions>;

// n8n reads these from a model to choose an output parser and a format for attached files.
const TRAITS = ['modelKwargs', 'format', 'useResponsesApi'];

/** Stands in for a chat model. The agent's callbacks see this one, and never the model behind it. */
export class GuardedModel extends BaseChatModel {
	// Private in earnest, so that no tracer can walk into the execution or the credential.
	readonly #model: BaseChatModel;
	readonly #setting: Setting;
	#binding?: { tools: BindToolsInput[]; options: CallOptions };
	#boundModel?: ReturnType<NonNullable<BaseChatModel['bindTools']>>;

	constructor(model: BaseChatModel, setting: Setting) {
		super({ metadata: model.metadata });
		this.#model = model;
		this.#setting = setting;
		for (const trait of TRAITS) {
			if (trait in model) Reflect.set(this, trait, Reflect.get(model, trait));
		}
		const { invocationKwargs } = model.lc_kwargs;
		this.lc_kwargs = invocationKwargs ? { invocationKwargs } : {};
	}

	_llmType(): string {
		return 'a2a-firewall-model-guard';
	}

	/** An agent that forces a tool call binds twice, and the first binding's options must stay. */
	override bindTools(tools: BindToolsInput[], options?: CallOptions): GuardedModel {
		if (!this.#model.bindTools) {
			throw new NodeOperationError(
				this.#setting.context.getNode(),
				'The model behind Model Guard cannot call tools. Connect a chat model that can.',
			);
		}
		const bound = new GuardedModel(this.#model, this.#setting);
		bound.callbacks = this.callbacks;
		bound.#binding = { tools, options: { ...this.#binding?.options, ...options } };
		return bound;
	}

	override async getNumTokens(content: MessageContent): Promise<number> {
		return await this.#model.getNumTokens(content);
	}

	async _generate(messages: BaseMessage[], options: CallOptions): Promise<ChatResult> {
		const pieces: AIMessageChunk[] = [];
		for await (const piece of this.#guard(messages, options, false)) pieces.push(piece);
		const message = pieces.reduce((whole, piece) => whole.concat(piece));
		const { tokenUsage } = message.response_metadata;
		return {
			generations: [{ text: message.text, message }],
			llmOutput: tokenUsage ? { tokenUsage } : undefined,
		};
	}

	override async *_streamResponseChunks(
		messages: BaseMessage[],
		options: CallOptions,
		runManager?: CallbackManagerForLLMRun,
	): AsyncGenerator<ChatGenerationChunk> {
		for await (const message of this.#guard(messages, options, true)) {
			const { text } = message;
			const chunk = new ChatGenerationChunk({ text, message });
			yield chunk;
			await runManager?.handleLLMNewToken(text, undefined, undefined, undefined, undefined, {
				chunk,
			});
		}
	}

	#guard(
		messages: BaseMessage[],
		options: CallOptions,
		isStreamed: boolean,
	): AsyncIterable<AIMessageChunk> {
		const binding = this.#binding;
		const model = binding
			? (this.#boundModel ??= this.#model.bindTools!(binding.tools, binding.options))
			: this.#model;
		// The model would inherit the agent's callbacks, and the agent would act on its unjudged reply.
		const isolated = { ...options, callbacks: [] };
		return guardTurn(this.#setting, {
			messages,
			tools: binding?.tools ?? [],
			isStreamed,
			ask: async (screened) =>
				isStreamed ? model.stream(screened, isolated) : [await model.invoke(screened, isolated)],
		});
	}
}
