import type { Command } from 'commander';
import type { Trial } from '../firewall/trial';
import { hasStore, homeOf, withFirewall } from './home';
import { readText } from './terminal';

/** Judges without recording: under the policy file if one is named, else under the stored policy. */
export async function withTrial(
	command: Command,
	policyFile: string | undefined,
	use: (trial: Trial) => Promise<void>,
): Promise<void> {
	const policy = policyFile === undefined ? undefined : await readText(policyFile);
	const home = homeOf(command);
	if (hasStore(home))
		return withFirewall(command, 'read', async (firewall) => use(await firewall.trial(policy)));
	const { trialWithoutStore } = await import('../firewall/trial');
	return use(await trialWithoutStore(home, policy));
}
