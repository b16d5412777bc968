import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { NodeOperationError, type IDataObject, type ISupplyDataFunctions } from 'n8n-workflow';
import { engineOf } from '../shared/engine';

/** One run of this node in the editor. It holds counts and reasons; the model's log has the text. */
export class TurnLog {
	private readonly index: number;

	constructor(
		private readonly context: ISupplyDataFunctions,
		json: IDataObject,
	) {
		this.index = context.addInputData('ai_languageModel', [[{ json }]]).index;
	}

	end(json: IDataObject): void {
		this.context.addOutputData('ai_languageModel', this.index, [[{ json }]]);
	}

	fail(error: unknown): void {
		const shown = new NodeOperationError(this.context.getNode(), error as Error);
		this.context.addOutputData('ai_languageModel', this.index, shown);
	}
}

/**
 * The editor shows a model's run under the run of this node that it names. n8n's tracer names its
 * own run's index plus the offset that it is given.
 */
export function nestModelLog(context: ISupplyDataFunctions, model: BaseChatModel): void {
	const { workflow, node, runExecutionData } = engineOf(context);
	const [modelNode] = workflow.getParentNodes(node.name, 'ai_languageModel', 1);
	const modelRuns = runExecutionData.resultData.runData[modelNode]?.length ?? 0;
	for (const tracer of Array.isArray(model.callbacks) ? model.callbacks : []) {
		(tracer as { setParentRunIndex?(offset: number): void }).setParentRunIndex?.(
			context.getNextRunIndex() - modelRuns,
		);
	}
}
