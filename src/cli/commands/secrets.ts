import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { operator, withFirewall } from '../home';
import { examples, print, printList, readText } from '../terminal';
import { showTime } from '../times';

export function addSecrets(program: Command): void {
	const secrets = program
		.command('secrets')
		.description('register your own secrets, so that they are caught whatever they look like');

	secrets
		.command('add [name]')
		.description('read one secret from standard input and store it encrypted')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall secrets add crm-password',
				'printenv CRM_PASSWORD | a2a-firewall secrets add crm-password',
			),
		)
		.action(async (name: string | undefined, _options: object, command: Command) => {
			const value = process.stdin.isTTY
				? await askUnseen('Secret (not shown): ')
				: await readText('-');
			await withFirewall(command, 'write', async (firewall) => {
				const added = await firewall.secrets.add(name ?? '', value, operator());
				await print(
					`"${added.name}" is registered. It is now caught wherever it appears, base64- and URL-encoded too.`,
				);
			});
		});

	secrets
		.command('list')
		.description('list their names; never their values')
		.option('--json', 'one JSON object a line')
		.action(({ json }: { json?: boolean }, command: Command) =>
			withFirewall(command, 'read', async (firewall) =>
				printList(
					await firewall.secrets.list(),
					json,
					'No secret is registered.',
					({ id, name, createdAt }) => ({ id, name, added: showTime(createdAt) }),
				),
			),
		);

	secrets
		.command('remove <name>')
		.description('forget one, by name or id')
		.action((name: string, _options: object, command: Command) =>
			withFirewall(command, 'write', async (firewall) => {
				await firewall.secrets.remove(name.trim(), operator());
				await print('It was removed.');
			}),
		);
}

async function askUnseen(question: string): Promise<string> {
	const { createInterface } = await import('node:readline/promises');
	const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
	const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
	process.stderr.write(question);
	const answer = await terminal.question('');
	terminal.close();
	process.stderr.write('\n');
	return answer;
}
