import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { FirewallError, toFirewallError } from '../common/errors';
import { nodeVersionProblem } from '../common/node-version';
import { restartWithBoundedHeap } from './bounded-heap';
import { addAgents } from './commands/agents';
import { addAllow } from './commands/allow';
import { addBackup } from './commands/backup';
import { addCheck } from './commands/check';
import { addDoctor } from './commands/doctor';
import { addKeys } from './commands/keys';
import { addHook } from './commands/hook';
import { addPause } from './commands/pause';
import { addPolicy } from './commands/policy';
import { addProxy } from './commands/proxy';
import { addReview } from './commands/review';
import { addScan } from './commands/scan';
import { addSecrets } from './commands/secrets';
import { addServe } from './commands/serve';
import { addTrail } from './commands/trail';
import { EXIT } from './terminal';

// A command's file only describes it, and loads what it needs when it runs.
const COMMANDS = [
	addCheck,
	addScan,
	addServe,
	addKeys,
	addProxy,
	addHook,
	addPolicy,
	addAllow,
	addPause,
	addReview,
	addTrail,
	addAgents,
	addSecrets,
	addDoctor,
	addBackup,
];

const LONG_RUNNING = ['serve', 'proxy'];

export async function run(argv: string[]): Promise<void> {
	// A reader such as `head` may leave early.
	process.stdout.on('error', (error: NodeJS.ErrnoException) =>
		process.exit(error.code === 'EPIPE' ? 0 : EXIT.failure),
	);

	const program = new Command('a2a-firewall')
		.description(
			'A firewall for AI agents: one policy and one trail for n8n, models and coding agents.',
		)
		.version(version)
		.option(
			'--home <folder>',
			'where the state lives (default: $A2A_FIREWALL_HOME, else ~/.n8n/a2a-firewall)',
		)
		.configureHelp({ showGlobalOptions: true })
		.showHelpAfterError('Add --help for usage and examples.')
		.hook('preAction', (_, command) => {
			if (LONG_RUNNING.includes(command.name())) restartWithBoundedHeap();
		})
		.exitOverride();
	for (const add of COMMANDS) add(program);

	try {
		const tooOld = nodeVersionProblem();
		if (tooOld) throw new FirewallError('configuration', tooOld);
		await program.parseAsync(argv);
	} catch (error) {
		if (error instanceof CommanderError) {
			process.exitCode = error.exitCode && EXIT.usage;
			return;
		}
		console.error(`a2a-firewall: ${toFirewallError(error).message}`);
		process.exitCode =
			error instanceof FirewallError && error.code === 'bad_request' ? EXIT.usage : EXIT.failure;
	}
}
