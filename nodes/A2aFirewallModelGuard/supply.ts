import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { NodeOperationError, type ISupplyDataFunctions, type SupplyData } from 'n8n-workflow';
import { toFirewallError } from '../../src/common/errors';
import { warn } from '../shared/fail-closed';
import { GuardedModel } from './guarded-model';
import { openSetting } from './setting';
import { nestModelLog } from './turn-log';

export async function supplyGuardedModel(context: ISupplyDataFunctions): Promise<SupplyData> {
	// n8n shows the message of any other error as "Error in sub-node".
	const misconfigured = (message: string): Error =>
		new NodeOperationError(context.getNode(), message, { functionality: 'configuration-node' });

	const setting = await openSetting(context).catch((error) => {
		throw misconfigured(toFirewallError(error).message);
	});
	const model = (await context.getInputConnectionData('ai_languageModel', 0)) as BaseChatModel;
	if (!model.lc_namespace.includes('chat_models')) {
		throw misconfigured(
			'Model Guard needs a chat model, and this one only completes text. Connect a Chat Model node.',
		);
	}
	if (setting.unguardedFallback) {
		warn(
			context,
			`If this model fails, the fallback "${setting.unguardedFallback}" gets the conversation unmasked. Give it a Model Guard of its own.`,
		);
	}
	nestModelLog(context, model);
	return { response: new GuardedModel(model, setting) };
}
