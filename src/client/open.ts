import { resolve } from 'node:path';
import { FirewallError } from '../common/errors';
import { nodeVersionProblem } from '../common/node-version';
import { defaultHome } from '../firewall/home';
import type { FirewallClient } from './client';
import { remoteClient } from './http/remote';
import { localClient } from './local';
import { closeSharedFirewall, sharedFirewall } from './shared-firewall';
import type { Transport } from './transport';

export interface OpenOptions {
	/** Built in: the state folder. Default: the one that n8n and the command line use. */
	home?: string;
	/** Built in: a policy document that is laid over the stored one, so that both apply. */
	policy?: string;
	/** A firewall server. Left empty, the firewall runs in this process. */
	url?: string;
	apiKey?: string;
	workspaceId?: string;
	/** The agent of events that name none. */
	agentId?: string;
	/** An Ed25519 key, in hex, that signs each request. */
	signingKey?: string;
	allowUnauthorizedCerts?: boolean;
	/** Replaces axios. */
	transport?: Transport;
	/** The pause between calls to a backend that takes no batches. */
	minIntervalMs?: number;
	/** How long a server may take over one request. Default: 10 seconds, and more for large ones. */
	timeoutMs?: number;
}

/** Nothing is opened until the first call. Wrong options make every verdict `block`. */
export function openFirewall(options: OpenOptions = {}): FirewallClient {
	const client = clientFor(options);
	const agent = options.agentId?.trim();
	if (!agent) return client;
	return {
		...client,
		judge: (events) =>
			client.judge(events.map((event) => (event?.agent ? event : { ...event, agent }))),
	};
}

function clientFor(options: OpenOptions): FirewallClient {
	const { home, policy, url, apiKey, signingKey } = options;
	const tooOld = nodeVersionProblem();
	if (tooOld) return refusing(tooOld);
	if (url?.trim()) {
		if (policy?.trim())
			return refusing(
				'A policy is set together with a Firewall URL, but a server uses its own policy. Apply the policy there, and empty it here.',
			);
		return remoteClient(options);
	}
	if (apiKey?.trim() || signingKey?.trim()) {
		return refusing(
			'A key is set, but no Firewall URL. Fill in the URL, or empty the key to use the built-in firewall.',
		);
	}
	const folder = home ? resolve(home) : defaultHome();
	return {
		...localClient(() => sharedFirewall(folder), { overlay: policy }),
		close: () => closeSharedFirewall(folder),
	};
}

function refusing(message: string): FirewallClient {
	return localClient(() => Promise.reject(new FirewallError('configuration', message)));
}
