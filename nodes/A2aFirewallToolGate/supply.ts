import {
	DynamicStructuredTool,
	DynamicTool,
	Tool,
	type StructuredTool,
} from '@langchain/core/tools';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import { StructuredToolkit } from 'n8n-core';
import {
	NodeOperationError,
	type IExecuteData,
	type INode,
	type ISupplyDataFunctions,
	type SupplyData,
} from 'n8n-workflow';
import type { JsonObject } from '../../src/common/json';
import { engineOf } from '../shared/engine';
import { gatedMetadata, isModelTool } from '../shared/gated-tools';
import type { Place } from '../shared/requester';
import { signatureOf, type ObjectSchema } from './arguments';
import { DirectCalls } from './direct-call';
import { savedRoutes, type Route } from './routes';

/** Gives the agent a stand-in for each connected tool, with the same name, description and schema. */
export async function supplyGatedTools(context: ISupplyDataFunctions): Promise<SupplyData> {
	const calls = new DirectCalls(context, placeOfAgent(context));
	const connected = (await context.getInputConnectionData('ai_tool', 0)) as Array<
		StructuredTool | StructuredToolkit
	>;
	const tools = connected.flatMap((each) => {
		const isToolkit = each instanceof StructuredToolkit;
		return (isToolkit ? (each.tools as unknown as StructuredTool[]) : [each]).map((tool) => ({
			tool,
			route: routeTo(context, tool, isToolkit),
		}));
	});
	savedRoutes(context).routes = tools.map(({ route }) => route);

	const standIns = tools.map(({ tool, route }) =>
		standInFor(tool, route, async (proposed) => {
			// Tracing and streamed events must see the stand-in's tokens, not the restored values.
			const invoke = async (args: JsonObject): Promise<unknown> =>
				await tool.invoke(args, { callbacks: [] });
			return await calls.run(route, proposed, invoke);
		}),
	);
	return { response: new StructuredToolkit(standIns as unknown as StructuredToolkit['tools']) };
}

function routeTo(
	context: ISupplyDataFunctions,
	tool: StructuredTool,
	isFromToolkit: boolean,
): Route {
	const { sourceNodeName, gatedToolNodeName } = tool.metadata ?? {};
	const node = engineOf(context).workflow.getNode(String(sourceNodeName))!;
	if (gatedToolNodeName) {
		throw new NodeOperationError(
			context.getNode(),
			`"${node.name}" cannot stand behind a Tool Gate`,
			{
				description:
					'After its approval, n8n would run the tool past the gate. Connect the gate to the human review node instead, or let a review rule in the policy hold the call.',
			},
		);
	}
	return {
		...signatureOf(toJsonSchema(tool.schema) as ObjectSchema, node.parameters),
		tool: tool.name,
		nodeName: node.name,
		isFromToolkit,
		isModel: isModelTool(node),
	};
}

function standInFor(
	tool: StructuredTool,
	route: Route,
	func: (proposed: JsonObject) => Promise<string>,
): StructuredTool {
	const fields = {
		name: tool.name,
		description: tool.description,
		metadata: { ...tool.metadata, ...gatedMetadata(route) },
	};
	if (route.names.includes('tool')) {
		// The agent overwrites an argument named `tool` in the calls of a toolkit's tools.
		Object.defineProperty(fields.metadata, 'isFromToolkit', { get: () => false, set: () => {} });
	}
	if (tool instanceof Tool) {
		return new DynamicTool({
			...fields,
			func: (input) => func(input === undefined ? {} : { input }),
		});
	}
	// A token is no valid mail address or number, so the schema is checked later, by the tool itself.
	const unchecked = new DynamicStructuredTool({ ...fields, schema: { type: 'object' }, func });
	const standIn = new DynamicStructuredTool({ ...fields, schema: tool.schema, func });
	standIn.call = unchecked.call.bind(unchecked) as typeof standIn.call;
	return standIn;
}

const timesAsked = new WeakMap<IExecuteData, Record<string, number>>();

/** Agents before version 3 ask for their tools once for each item, in order, but always name item 0. */
function placeOfAgent(context: ISupplyDataFunctions): Place {
	const { executeData: run, node } = engineOf(context);
	const { parentNode } = context as { parentNode?: INode };
	if (parentNode?.name !== run.node.name) return { run, itemIndex: 0 };
	const counts = timesAsked.getOrInsert(run, {});
	const earlier = counts[node.id] ?? 0;
	counts[node.id] = earlier + 1;
	return { run, itemIndex: earlier % (run.data.main?.[0]?.length || 1) };
}
