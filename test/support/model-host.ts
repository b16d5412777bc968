import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { AIMessage, AIMessageChunk, BaseMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import type { INode, INodeType } from 'n8n-workflow';
import type { Engine, RunOptions } from '../../scripts/engine/engine';
import { standIn } from '../../scripts/engine/stand-ins';
import { modelLinks } from '../e2e/support/model-guard';
import { node, workflow } from '../e2e/support/workflow';

/** A provider's model, reduced to what it is given. To be streamed, it answers with a list. */
export class ScriptedModel extends BaseChatModel {
	received: BaseMessage[][] = [];

	constructor(private readonly answer: (messages: BaseMessage[]) => AIMessage | AIMessageChunk[]) {
		super({});
	}

	_llmType() {
		return 'scripted';
	}

	override bindTools() {
		return this;
	}

	async _generate(messages: BaseMessage[]) {
		this.received.push(messages);
		return { generations: [{ text: '', message: this.answer(messages) as AIMessage }] };
	}

	override async *_streamResponseChunks(messages: BaseMessage[]) {
		this.received.push(messages);
		for (const message of this.answer(messages) as AIMessageChunk[]) {
			yield new ChatGenerationChunk({ text: message.text, message });
		}
	}
}

export interface HostOptions extends RunOptions {
	/** Stands between the model and its user. */
	guard?: INode;
	items?: object[];
}

/** Gives `use` the model as n8n's engine would give it to an agent. It throws what `use` throws. */
export async function withModel<Result>(
	engine: Engine,
	model: object,
	use: (model: BaseChatModel) => Promise<Result>,
	{ guard, items = [{}], ...options }: HostOptions,
): Promise<Result> {
	let result: Result;
	const user = standIn('user', [], async (context) => {
		result = await use((await context.getInputConnectionData('ai_languageModel', 0)) as never);
		return [];
	});
	user.description.inputs = ['main', { type: 'ai_languageModel', maxConnections: 1 }];
	const provider: INodeType = {
		description: { ...user.description, inputs: [], outputs: ['ai_languageModel'] },
		supplyData: async () => ({ response: model }),
	};
	const row = [node('Model', 'test.provider', 1), guard ?? [], node('User', 'test.user', 1)].flat();
	const run = await engine.run(
		workflow(row.toReversed(), modelLinks(...row.map(({ name }) => name))),
		items.map((json) => ({ json: { ...json } })),
		{ ...options, nodeTypes: { 'test.user': user, 'test.provider': provider } },
	);
	if (run.error) throw new Error(run.error);
	return result!;
}
