import type {
	ICredentialDataDecryptedObject,
	ICredentialsDecrypted,
	ICredentialTestFunctions,
	INodeCredentialDescription,
	INodeCredentialTestResult,
} from 'n8n-workflow';
import { resumeBackgroundWork } from '../../src/client/background';
import type { FirewallClient } from '../../src/client/client';
import type { Transport } from '../../src/client/transport';
import { FirewallError, toFirewallError } from '../../src/common/errors';
import type { NodeContext } from './engine';
import { credentialTestTransport, nodeTransport } from './transport';

export const CREDENTIALS: INodeCredentialDescription[] = [
	{ name: 'a2aFirewallApi', required: true, testedBy: 'testFirewall' },
];

/** Every node lists these, because n8n asks whichever node it finds first to test the credential. */
export const CREDENTIAL_METHODS = { credentialTest: { testFirewall } };

// n8n loads its nodes when it starts, so reviews from before a restart go on with no node run.
resumeBackgroundWork();

/** The firewall that the node's credential names. Throws `FirewallError`. */
export async function firewallOf(context: NodeContext): Promise<FirewallClient> {
	return await firewallFor(context, await credentialOf(context));
}

export async function credentialOf(context: NodeContext): Promise<ICredentialDataDecryptedObject> {
	return await context.getCredentials('a2aFirewallApi').catch(() => {
		throw new FirewallError(
			'configuration',
			'This node has no A2A Firewall API credential that it can read. Open the node and select or create one; for the built-in firewall, save it with nothing filled in.',
		);
	});
}

export async function firewallFor(
	context: NodeContext,
	credential: ICredentialDataDecryptedObject,
): Promise<FirewallClient> {
	return await open(credential, nodeTransport(context, credential.allowUnauthorizedCerts === true));
}

async function open(
	credential: ICredentialDataDecryptedObject,
	transport: Transport,
): Promise<FirewallClient> {
	const field = (name: string): string | undefined =>
		String(credential[name] ?? '').trim() || undefined;
	const url = field('baseUrl');
	if (!url && inQueueMode() && !process.env.A2A_FIREWALL_HOME) {
		throw new FirewallError(
			'configuration',
			'n8n runs in queue mode, where each worker would keep its own tokens and reviews. Run "a2a-firewall serve" and put its URL and key in the credential, or set A2A_FIREWALL_HOME to a folder that all workers share.',
		);
	}
	const { openFirewall } = await import('../../src/client/open');
	return openFirewall({
		url,
		apiKey: field('apiKey'),
		workspaceId: field('workspaceId'),
		agentId: field('agentId') ?? 'n8n',
		signingKey: field('signingKey'),
		// Not trimmed: YAML's first line must keep its indentation.
		policy: field('policy') && String(credential.policy),
		minIntervalMs: Number(credential.minIntervalMs) || undefined,
		transport,
	});
}

function inQueueMode(): boolean {
	// `n8n worker` switches to queue mode whatever the variable says.
	return process.env.EXECUTIONS_MODE === 'queue' || process.argv[2] === 'worker';
}

/** Asks for one real verdict, which tries the URL, the keys, the policy and the store at once. */
async function testFirewall(
	this: ICredentialTestFunctions,
	{ data = {} }: ICredentialsDecrypted,
): Promise<INodeCredentialTestResult> {
	try {
		const transport = credentialTestTransport(this, data.allowUnauthorizedCerts === true);
		const firewall = await open(data, transport);
		const [{ error }] = await firewall.judge([
			{ kind: 'tool_result', text: 'Hello', surface: 'credential-test', review: { skip: true } },
		]);
		if (error) return { status: 'Error', message: error.message };
		const limits = String(data.apiKey).trim().startsWith('agt_')
			? '. This is an agent key: Detokenize, the Review node and tokens in Tool Gate need a workspace key.'
			: '';
		return { status: 'OK', message: `The firewall is ready${limits}` };
	} catch (error) {
		return { status: 'Error', message: toFirewallError(error).message };
	}
}
