import { NodeHelpers, type IDataObject, type ITaskMetadata } from 'n8n-workflow';
import { engineOf, type NodeContext } from './engine';

const NAMED = 'named:';

interface ScopeMetadata extends ITaskMetadata {
	a2aFirewallScopes?: string[];
}

/** The token scopes of one execution. Make one for each run of a node. */
export class Scopes {
	/** The scope of items that name none. */
	readonly execution: string;

	/** Every scope that this execution has used. Events share this one array as `otherScopes`. */
	readonly used: string[];

	/** The sessions of those scopes, whose untrusted content counts: events' `otherSessions`. */
	readonly sessions: string[];

	private readonly executionName: string;

	private readonly known: Set<string>;

	constructor(private readonly context: NodeContext) {
		this.execution = `execution:${context.getInstanceId()}:${context.getExecutionId()}`;
		this.executionName = `n8n-${context.getInstanceId().slice(0, 6)}-${context.getExecutionId()}`;
		const flow = NodeHelpers.getContext(engineOf(context).runExecutionData, 'flow');
		this.used = flow.a2aFirewallScopes ??= this.ofEarlierSteps();
		this.sessions = this.used.map((scope) => this.sessionOf(scope));
		this.known = new Set(this.used);
	}

	/** The Token Scope option, else the item's `sessionId`, else the execution. */
	of(item: IDataObject, tokenScope?: string): string {
		const { sessionId } = item;
		const isName = typeof sessionId === 'string' || typeof sessionId === 'number';
		const name = tokenScope ?? (isName ? String(sessionId).trim() : '');
		return name ? NAMED + name : this.execution;
	}

	/** What an event of this scope says about its session. */
	sessionFields(scope: string): { session: string; singleRun?: boolean } {
		return { session: this.sessionOf(scope), singleRun: scope === this.execution || undefined };
	}

	/** Lets later nodes of this execution restore the scope's tokens, also after a Wait. */
	use(scope: string): void {
		if (this.known.has(scope)) return;
		this.known.add(scope);
		this.used.push(scope);
		this.sessions.push(this.sessionOf(scope));
		if (this.context.getMode() !== 'manual') return;
		const metadata: ScopeMetadata = (engineOf(this.context).executeData.metadata ??= {});
		(metadata.a2aFirewallScopes ??= []).push(scope);
	}

	/** The scope as people know it, for the trail and for policy rules. */
	private sessionOf(scope: string): string {
		return scope === this.execution ? this.executionName : scope.slice(NAMED.length);
	}

	/** The editor's "Execute step" starts a new execution, which inherits only the run data. */
	private ofEarlierSteps(): string[] {
		if (this.context.getMode() !== 'manual') return [];
		return Object.values(engineOf(this.context).runExecutionData.resultData.runData)
			.flat()
			.flatMap((run) => (run?.metadata as ScopeMetadata | undefined)?.a2aFirewallScopes ?? []);
	}
}
