import type { Command } from 'commander';
import type { Identities } from '../../firewall/identities';
import { operator, withFirewall } from '../home';
import { examples, print, printList, remark } from '../terminal';

export function addKeysSigning(keys: Command): void {
	const signing = keys
		.command('signing')
		.description('make an agent sign its requests to the server');

	signing
		.command('create <agent>')
		.description("make and register the agent's Ed25519 key, and print its private half")
		.option('--public-key <hex>', 'register a key that was made elsewhere')
		.addHelpText('after', examples('a2a-firewall keys signing create support-bot'))
		.action((agent: string, { publicKey }: { publicKey?: string }, command: Command) =>
			withIdentities(command, 'write', async (identities) => {
				if (publicKey !== undefined) {
					await identities.register(agent, publicKey, operator());
					return print('The key is registered. Unsigned requests of this agent are now refused.');
				}
				const { default: nacl } = await import('tweetnacl');
				const pair = nacl.sign.keyPair();
				await identities.register(agent, Buffer.from(pair.publicKey).toString('hex'), operator());
				remark("Unsigned requests are now refused. Put this in the credential's Signing Key:");
				await print(Buffer.from(pair.secretKey.slice(0, nacl.sign.seedLength)).toString('hex'));
			}),
		);

	signing
		.command('list')
		.description('list the agents that must sign')
		.option('--json', 'one JSON object a line')
		.action(({ json }: { json?: boolean }, command: Command) =>
			withIdentities(command, 'read', async (identities) =>
				printList(await identities.list(), json, 'No agent has a signing key.', (entry) => ({
					agent: entry.agent,
					'public key': entry.publicKey,
				})),
			),
		);

	signing
		.command('remove <agent>')
		.description("forget the agent's signing key, so that it can register another")
		.action((agent: string, _options: object, command: Command) =>
			withIdentities(command, 'write', async (identities) => {
				await identities.remove(agent, operator());
				await print('The agent need no longer sign its requests.');
			}),
		);
}

async function withIdentities(
	command: Command,
	access: 'read' | 'write',
	use: (identities: Identities) => Promise<void>,
): Promise<void> {
	const { Identities } = await import('../../firewall/identities');
	return withFirewall(command, access, ({ core }) => use(new Identities(core)));
}
