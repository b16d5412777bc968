import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { Firewall } from '../../firewall/firewall';
import { operator, withFirewall } from '../home';
import { inForce, orExample, showChanges } from '../policy-text';
import { confirm, examples, print, readText, remark } from '../terminal';

export function addPolicyEdit(policy: Command): void {
	policy
		.command('edit')
		.description('open the policy in $VISUAL or $EDITOR, then validate and apply it')
		.addHelpText('after', examples('EDITOR="code --wait" a2a-firewall policy edit'))
		.action((_options: object, command: Command) => withFirewall(command, 'write', edit));
}

async function edit(firewall: Firewall): Promise<void> {
	const stored = await firewall.policies.show();
	const original = orExample(stored.text);
	const folder = mkdtempSync(join(tmpdir(), 'a2a-policy-'));
	const file = join(folder, 'policy.yaml');
	writeFileSync(file, original, { mode: 0o600 });

	for (;;) {
		try {
			openEditor(file);
			const text = await readText(file);
			if (text === original) await print('Nothing was changed.');
			else if (
				(await showChanges(firewall, text, remark)) &&
				(await confirm('Apply it?')) === false
			)
				await print(`It was not applied. Your text is in ${file}.`);
			else await print(inForce(await firewall.policies.apply(text, operator(), stored.version)));
			if (text === original || (await firewall.policies.show()).text === text)
				rmSync(folder, { recursive: true });
			return;
		} catch (error) {
			if (!(error instanceof FirewallError)) throw error;
			if (error.code !== 'invalid_policy' || !(await confirm(`${error.message}\nEdit it again?`))) {
				throw new FirewallError(error.code, `${error.message} Your text is in ${file}.`);
			}
		}
	}
}

function openEditor(file: string): void {
	const editor =
		process.env.VISUAL || process.env.EDITOR || (process.platform === 'win32' ? 'notepad' : 'vi');
	// The setting may hold arguments, so a shell reads it; the path reaches it as a variable, which stays text.
	const path = process.platform === 'win32' ? '"%POLICY_FILE%"' : '"$POLICY_FILE"';
	const { status } = spawnSync(`${editor} ${path}`, {
		shell: true,
		stdio: 'inherit',
		env: { ...process.env, POLICY_FILE: file },
	});
	if (status !== 0)
		throw new FirewallError(
			'configuration',
			`The editor "${editor}" failed, so nothing was applied. Set $EDITOR to one that waits.`,
		);
}
