import { Option, type Command } from 'commander';
import type { KeyRole } from '../../firewall/keys';
import { operator, withFirewall } from '../home';
import { examples, print, printList, remark } from '../terminal';
import { addKeysSigning } from './keys-signing';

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

	addKeysSigning(keys);
}
