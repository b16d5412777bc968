import { hash } from 'node:crypto';
import type { IRunExecutionData } from 'n8n-workflow';
import type { FirewallClient } from '../../src/client/client';
import { engineOf, type NodeContext } from './engine';
import { credentialOf, firewallFor } from './firewall';
import { keyOf, type Place } from './requester';

interface AgentFirewall {
	client: FirewallClient;
	/** The same for as long as the credential is. */
	identity: string;
}

// n8n reads a credential from its database each time, which takes longer than a verdict.
const firewalls = new WeakMap<IRunExecutionData, Map<string, AgentFirewall>>();

/** A sub-node's firewall, opened once for all turns of an agent's item. Throws `FirewallError`. */
export async function agentFirewallOf(context: NodeContext, origin: Place): Promise<AgentFirewall> {
	const { runExecutionData, node } = engineOf(context);
	const key = `${keyOf(origin)}\n${node.name}`;
	const opened = firewalls.getOrInsert(runExecutionData, new Map());
	if (!opened.has(key)) {
		const credential = await credentialOf(context);
		const identity = hash('sha256', JSON.stringify(credential));
		opened.set(key, { client: await firewallFor(context, credential), identity });
	}
	return opened.get(key)!;
}
