import { LRUCache } from 'lru-cache';
import type { IExecuteData, INode, ISupplyDataFunctions } from 'n8n-workflow';
import { Screener, type Conversation } from '../../src/conversation';
import type { MaskLevel } from '../../src/policy/event';
import { agentFirewallOf } from '../shared/agent-firewall';
import { engineOf } from '../shared/engine';
import { isModelTool } from '../shared/gated-tools';
import { DEFAULT_WAIT_SECONDS } from '../shared/options';
import { textReader } from '../shared/parameters';
import { itemAt, topmost } from '../shared/requester';
import { Scopes } from '../shared/scopes';

/** What all turns of one supplied model share. */
export interface Setting {
	screener: Screener;
	context: ISupplyDataFunctions;
	conversation: Conversation;
	/** The prompt is written by another agent, so it cannot vouch for a destination. */
	isSubAgent: boolean;
	/** The name of a fallback model that would get what this guard refuses by an error. */
	unguardedFallback?: string;
}

// A screener remembers verdicts from one execution to the next, and holds for one firewall only.
const screeners = new LRUCache<string, Screener>({ max: 32, memoMethod: () => new Screener() });

/** Throws `FirewallError`. */
export async function openSetting(context: ISupplyDataFunctions): Promise<Setting> {
	const { executeData: run } = engineOf(context);
	const origin = topmost(context, { run, itemIndex: 0 });
	const { client, identity } = await agentFirewallOf(context, origin);
	const option = (name: string, label: string): string | undefined =>
		textReader(context, `options.${name}`, label)(0);
	const scopes = new Scopes(context);
	const scope = scopeOfRun(context, scopes);
	scopes.use(scope);
	const { parentNode } = context as { parentNode?: INode };
	const users = [parentNode ?? [], run.node].flat();
	return {
		context,
		screener: screeners.memo(identity),
		conversation: {
			client,
			surface: 'model-guard',
			scope,
			// A chat memory that is not keyed by the scope brings a reply back under another.
			memories: [scope, `workflow:${context.getInstanceId()}:${context.getWorkflow().id}`],
			...scopes.sessionFields(scope),
			otherSessions: scopes.sessions,
			mask: (option('mask', 'Mask') ?? 'structured') as MaskLevel,
			reviewWaitMs: Number(option('waitSeconds', 'Review Wait') ?? DEFAULT_WAIT_SECONDS) * 1000,
			hasLeft: () => context.getExecutionCancelSignal()?.aborted === true,
		},
		isSubAgent: users.some(isModelTool),
		unguardedFallback: users.map((user) => unguardedFallbackOf(context, user)).find(Boolean),
	};
}

// A chain asks for its model anew for each item.
const scopesByRun = new WeakMap<IExecuteData, Map<string, string>>();

function scopeOfRun(context: ISupplyDataFunctions, scopes: Scopes): string {
	const { executeData: run, node } = engineOf(context);
	return scopesByRun
		.getOrInsert(run, new Map())
		.getOrInsertComputed(node.name, () => commonScope(context, scopes));
}

/** n8n never tells a model which item it is called for, so items that differ share the execution's. */
function commonScope(context: ISupplyDataFunctions, scopes: Scopes): string {
	const { executeData: run } = engineOf(context);
	const tokenScope = textReader(context, 'options.tokenScope', 'Token Scope');
	const scopeAt = (itemIndex: number): string =>
		scopes.of(itemAt(topmost(context, { run, itemIndex })), tokenScope(itemIndex));
	const first = scopeAt(0);
	const items = run.data.main?.[0] ?? [];
	return items.every((_, index) => !index || scopeAt(index) === first) ? first : scopes.execution;
}

function unguardedFallbackOf(context: ISupplyDataFunctions, user: INode): string | undefined {
	if (!user.parameters.needsFallback) return undefined;
	const { workflow, node } = engineOf(context);
	const source = workflow.connectionsByDestinationNode[user.name]?.ai_languageModel?.[1]?.[0];
	const fallback = source && workflow.getNode(source.node);
	if (!fallback || fallback.type === node.type) return undefined;
	const isBehind = workflow.getParentNodes(fallback.name, 'ai_languageModel').includes(node.name);
	return isBehind ? undefined : fallback.name;
}
