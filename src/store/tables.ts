// Times are milliseconds since 1970. A `sealed` column is encrypted JSON.

/** The one row that describes the workspace. */
export interface StateRow {
	id: number;
	workspace_id: string;
	/** Tells a wrong master secret from the right one. */
	secret_check: string;
	/** Counts changes of policy, pause, secrets, agents and keys, so that caches can follow. */
	revision: number;
	paused_until: number;
	/** The signed checkpoint of the newest trail record, as JSON. */
	head: string;
	/** The signed checkpoint of the last archived record, as JSON; empty if none is archived. */
	anchor: string;
}

export interface TrailRow {
	seq: number;
	time: number;
	type: string;
	decision: string;
	surface: string;
	agent: string;
	session: string;
	tool: string;
	rule: string;
	task: string | null;
	detail: string;
	hash: string;
}

/** Verdicts counted by the hour, so that overviews need not read the trail. */
export interface TallyRow {
	hour: number;
	surface: string;
	agent: string;
	decision: string;
	rule: string;
	count: number;
	first_seq: number;
	last_time: number;
}

/** Recent events, for trying a new policy on. */
export interface SampleRow {
	seq: number;
	time: number;
	sealed: string;
}

export interface VaultRow {
	scope: string;
	token: string;
	sheet: string;
}

/** The values of some tokens. */
export interface SheetRow {
	id: string;
	expires_at: number;
	sealed: string;
}

/** Keyed hashes of the destinations that a scope has seen, and where it saw them. */
export interface OriginRow {
	scope: string;
	seq: number;
	marks: string;
	expires_at: number;
}

export interface ReviewRow {
	id: string;
	seq: number;
	task: string;
	status: string;
	agent: string;
	session: string;
	/** Keyed hash of agent, session, tool and exactly what was held. */
	binding: string;
	sealed_view: string;
	sealed_held: string;
	sealed_outcome: string | null;
	created_at: number;
	expires_at: number;
	decided_at: number | null;
	/** Who took the outcome. An approval is released to this claim only. */
	claim: string | null;
	callback_id: string | null;
}

export interface OutboxRow {
	id: string;
	kind: 'callback' | 'notice';
	url_key: string;
	sealed: string;
	state: 'waiting' | 'sending' | 'delivered' | 'failed' | 'cancelled';
	attempts: number;
	/** When the next attempt is due. A sender moves it ahead, which is its lease. */
	due_at: number;
	problem: string | null;
	created_at: number;
}

export interface PolicyRow {
	version: number;
	sealed: string;
	author: string;
	created_at: number;
}

export interface SecretRow {
	id: string;
	name: string;
	sealed: string;
	created_at: number;
}

export interface AgentRow {
	name: string;
	suspended: number;
	public_key: string | null;
}

export interface KeyRow {
	id: string;
	hash: string;
	role: string;
	name: string;
	created_at: number;
	revoked_at: number | null;
}

/** Values that may be used for one event only, such as request signatures. */
export interface NonceRow {
	nonce: string;
	task: string;
	expires_at: number;
}

export interface Tables {
	format: { version: number };
	state: StateRow;
	trail: TrailRow;
	tallies: TallyRow;
	samples: SampleRow;
	vault: VaultRow;
	sheets: SheetRow;
	origins: OriginRow;
	reviews: ReviewRow;
	outbox: OutboxRow;
	policies: PolicyRow;
	secrets: SecretRow;
	agents: AgentRow;
	keys: KeyRow;
	nonces: NonceRow;
}
