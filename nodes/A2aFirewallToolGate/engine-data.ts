import { isDeepStrictEqual } from 'node:util';
import type { IDataObject, IExecuteFunctions } from 'n8n-workflow';
import { FirewallError } from '../../src/common/errors';
import type { JsonObject } from '../../src/common/json';
import { engineOf } from '../shared/engine';
import { itemAt, type Request } from '../shared/requester';
import { effectiveArguments } from './arguments';
import type { Call } from './gate';
import { savedRoutes } from './routes';

/** The call that an agent has asked the engine for. */
export function readCall(context: IExecuteFunctions, request: Request): Call {
	const { action } = request;
	const proposed = { ...action.input } as JsonObject;
	const tool = action.metadata?.toolName ?? proposed.tool;
	const route = savedRoutes(context).routes?.find((each) => each.tool === tool);
	if (!route) throw notCalledByAgent();
	if (!route.names.includes('tool')) delete proposed.tool;
	// The agent names the call after this field when it shows the model its earlier turns.
	action.input = { ...action.input, tool: route.tool };
	return { route, args: effectiveArguments(route, proposed, itemAt(request) as JsonObject) };
}

/** Read from the run data, because a retry of the gate is not given the engine's response. */
export function readResults(context: IExecuteFunctions, request: Request): JsonObject[] {
	const { executeData, runExecutionData } = engineOf(context);
	const [{ nodeName, runIndex }] = executeData.metadata!.subNodeExecutionData!.actions;
	const { data, error } = runExecutionData.resultData.runData[nodeName][runIndex];
	const items = (data?.ai_tool ?? data?.main)?.[0] ?? [];
	if (items.length === 0 && error) return [{ error: error.message }];
	return items.map(({ json }) => withoutAgentItem(json, request));
}

/** Some tools copy their input to their output, and n8n does so for one whose wait times out. */
function withoutAgentItem(json: IDataObject, request: Request): JsonObject {
	const { id } = request.action;
	if (json.toolCallId !== id) return json as JsonObject;
	const given: IDataObject = { ...itemAt(request), toolCallId: id };
	const added = Object.entries(json).filter(
		([name, value]) => !isDeepStrictEqual(value, given[name]),
	);
	return Object.fromEntries(added) as JsonObject;
}

export function notCalledByAgent(): FirewallError {
	return new FirewallError(
		'configuration',
		'Tool Gate cannot tell which call this is. Connect it to the Tool input of an AI Agent, and run the agent.',
	);
}
