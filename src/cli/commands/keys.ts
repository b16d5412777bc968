import { Option, type Command } from 'commander';
import type { Identities } from '../../firewall/identities';
import type { KeyRole } from '../../firewall/keys';
import { operator, withFirewall } from '../home';
import { examples, print, printList, remark } from '../terminal';

const ROLES: KeyRole[] = ['workspace', 'agent', 'proxy'];

type Output = { json?: boolean };

export function addKeys(program: Command): void {
	const keys = program
		.command('keys')
		.description('make and revoke keys for the server and the proxy');

	keys
		.command('create')
		.description('make a key and print it, this once')
		.addOption(
			new Option(
				'--role <role>',
				'workspace: everything; agent: verdicts and tokenizing; proxy: calls to models',
			)
				.choices(ROLES)
				.makeOptionMandatory(),
		)
		.requiredOption('--name <name>', "what it is for; for an agent key, the agent's name")
		.option('--json', 'with its id, role and name')
		.addHelpText('after', examples('a2a-firewall keys create --role agent --name support-bot'))
		.action(({ role, name, json }: Output & { role: KeyRole; name: string }, command: Command) =>
			withFirewall(command, 'write', async (firewall) => {
				const created = await firewall.keys.create(role, name, operator());
				if (!json) remark(`The ${role} key ${created.id} is shown this once:`);
				await print(json ? JSON.stringify(created) : created.key);
			}),
		);

	keys
		.command('list')
		.description('list the keys, without the keys themselves')
		.option('--json', 'one JSON object a line')
		.action(({ json }: Output, command: Command) =>
			withFirewall(command, 'read', async (firewall) =>
				printList(
					await firewall.keys.list(),
					json,
					'There are no keys. Make one with "a2a-firewall keys create".',
					({ id, role, name, createdAt, revokedAt }) => ({
						id,
						role,
						name,
						created: new Date(createdAt).toISOString().slice(0, 10),
						status: revokedAt ? 'revoked' : 'live',
					}),
				),
			),
		);

	keys
		.command('revoke <id-or-name>')
		.description('end a key; every replica refuses it within 2 seconds')
		.action((idOrName: string, _options: object, command: Command) =>
			withFirewall(command, 'write', async (firewall) => {
				const { role, name, id } = await firewall.keys.revoke(idOrName, operator());
				await print(`The ${role} key "${name}" (${id}) is revoked.`);
			}),
		);

	addSigning(keys.command('signing').description('make an agent sign its requests to the server'));
}

function addSigning(signing: Command): void {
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
		.action(({ json }: Output, command: Command) =>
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
