import { NodeHelpers, type INode } from 'n8n-workflow';
import type { Json } from '../../src/common/json';
import { engineOf, type NodeContext } from './engine';

const MARK = 'a2aFirewallGated';

interface Gating {
	/** The tool hands its arguments to a model, so tokens must stay tokens. */
	isModel: boolean;
}

/** Metadata for a tool that stands behind a Tool Gate. It travels with the tool into `bindTools`. */
export function gatedMetadata({ isModel }: Gating): object {
	return { [MARK]: { isModel } };
}

/** Set if a Tool Gate will judge, record and review each call of this tool. */
export function gatingOf(tool: unknown): Gating | undefined {
	return (tool as { metadata?: { [MARK]?: Gating } } | undefined)?.metadata?.[MARK];
}

/** Whether the tool hands its arguments to a model. */
export function isModelTool(node: INode | null | undefined): boolean {
	return /\.(agentTool|toolVectorStore)$/.test(node?.type ?? '');
}

/** What Model Guards have left to Tool Gates. It is saved with the execution, as the calls are. */
export interface Handover {
	/** The tool of each call, by the call's id. */
	calls: Record<string, string>;
	/** What was restored in those calls, by token. */
	values: Record<string, string | number>;
}

export function handoverOf(context: NodeContext): Handover {
	const flow = NodeHelpers.getContext(engineOf(context).runExecutionData, 'flow');
	return (flow.a2aFirewallHandover ??= { calls: {}, values: {} });
}

/** No detector knows a bare password, so the firewall is told what to keep out of its records. */
export function valuesRestoredIn(context: NodeContext, args: Json): Handover['values'] | undefined {
	const restored = Object.entries(handoverOf(context).values);
	if (restored.length === 0) return undefined;
	const text = JSON.stringify(args);
	return Object.fromEntries(
		restored.filter(([, value]) => text.includes(JSON.stringify(String(value)).slice(1, -1))),
	);
}
