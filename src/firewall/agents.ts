import { FirewallError } from '../common/errors';
import { changeSettings, type Core } from './core';
import type { Trail } from './trail/trail';

export interface AgentInfo {
	name: string;
	suspended: boolean;
	verdicts: number;
	lastSeen?: number;
}

/** An agent is whatever name events carry; names are compared without regard to case. */
export class Agents {
	constructor(
		private readonly core: Core,
		private readonly trail: Trail,
	) {}

	async list(): Promise<AgentInfo[]> {
		const { suspendedAgents } = await this.core.settings.current();
		const agents = new Map<string, AgentInfo>();
		for (const { agent, count, last_time } of await this.trail.tally(['agent'])) {
			const key = agent.toLowerCase();
			const { verdicts = 0, lastSeen = 0 } = agents.get(key) ?? {};
			agents.set(key, {
				name: agent,
				suspended: suspendedAgents.has(key),
				verdicts: verdicts + count,
				lastSeen: Math.max(lastSeen, last_time),
			});
		}
		for (const name of suspendedAgents)
			if (!agents.has(name)) agents.set(name, { name, suspended: true, verdicts: 0 });
		return [...agents.values()]
			.filter(({ name }) => name)
			.sort((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0));
	}

	/** The kill switch: while it is on, everything from this agent is blocked, in any mode. Gives its name as the trail shows it. */
	async setSuspended(name: string, suspend: boolean, by: string): Promise<string> {
		const agent = (await this.core.settings.current()).labelOf(name);
		if (!agent)
			throw new FirewallError(
				'bad_request',
				'Name the agent. "a2a-firewall agents list" shows them.',
			);
		const suspended = Number(suspend);
		const what = suspend ? 'suspended' : 'resumed';
		await changeSettings(this.core, by, async (db) => {
			await db
				.insertInto('agents')
				.values({ name: agent.toLowerCase(), suspended, public_key: null })
				.onConflict((conflict) => conflict.column('name').doUpdateSet({ suspended }))
				.execute();
			return { what: `agent-${what}`, description: `The agent "${agent}" was ${what}.`, agent };
		});
		return agent;
	}
}
