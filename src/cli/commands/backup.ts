import type { Command } from 'commander';
import { withFirewall } from '../home';
import { examples, print } from '../terminal';

export function addBackup(program: Command): void {
	program
		.command('backup <folder>')
		.description(
			'copy a SQLite store, its secret and settings to a new folder, also while it is in use',
		)
		.addHelpText(
			'after',
			examples(
				'a2a-firewall backup /backups/firewall-2027-01-31',
				'a2a-firewall --home /backups/firewall-2027-01-31 doctor',
			),
		)
		.action((folder: string, _options: object, command: Command) =>
			withFirewall(command, 'read', async ({ core }) => {
				const { backUp } = await import('../../firewall/backup');
				const files = ['the store', ...(await backUp(core, folder))].join(', ');
				const secret = process.env.A2A_FIREWALL_SECRET
					? 'It opens only with the same A2A_FIREWALL_SECRET.'
					: 'It holds the master secret, so keep it as safe as the original.';
				await print(`${folder} is a home folder with: ${files}. ${secret}`);
			}),
		);
}
