import { NodeHelpers } from 'n8n-workflow';
import { engineOf, type NodeContext } from '../shared/engine';
import type { Signature } from './arguments';

/** One tool behind the gate. */
export interface Route extends Signature {
	/** The name that the model calls. */
	tool: string;
	nodeName: string;
	/** The node holds several tools, and is told which one in a field named `tool`. */
	isFromToolkit: boolean;
	/** The tool hands its arguments to a model, so tokens must stay tokens. */
	isModel: boolean;
}

/** Kept with the execution: finding the tools again would reconnect to every MCP server. */
export function savedRoutes(context: NodeContext): { routes?: Route[] } {
	const { runExecutionData, node } = engineOf(context);
	return NodeHelpers.getContext(runExecutionData, 'node', node);
}
