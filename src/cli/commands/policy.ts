import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { FirewallError } from '../../common/errors';
import type { Firewall } from '../../firewall/firewall';
import { hasStore, homeOf, operator, withFirewall } from '../home';
import { recordLine } from '../record-line';
import { confirm, examples, plain, print, readText, remark } from '../terminal';
import { parseCount } from '../times';
import { addPolicyTest } from './policy-test';

const SHOWN_CHANGES = 20;

const EMPTY_POLICY = `# The policy is empty: the built-in rules apply, in enforce mode. For example:
#
# builtin:
#   git-force-push: review
# rules:
#   - id: large-refund
#     when: tool == "refund_payment" && args.amount > 500
#     action: review
#     reason: Refunds above 500 need approval
`;

export function addPolicy(program: Command): void {
	const policy = program.command('policy').description('show, test or change the policy');

	policy
		.command('show [version]')
		.description('print the policy in force, or an earlier version')
		.option('--json', 'with its version, author and time')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall policy show > policy.yaml',
				'a2a-firewall policy show 3 | a2a-firewall policy apply -',
			),
		)
		.action(async (version: string | undefined, { json }: { json?: boolean }, command: Command) => {
			const stored = hasStore(homeOf(command))
				? await withFirewall(command, 'read', ({ policies }) =>
						policies.show(version ? parseCount(version) : undefined),
					)
				: { version: 0, text: '' };
			await print(
				json ? JSON.stringify(stored) : (stored.text.trim() ? stored.text : EMPTY_POLICY).trimEnd(),
			);
		});

	policy
		.command('apply <file>')
		.description('validate a policy and put it in force; "-" reads standard input')
		.option('--dry-run', 'only show which recent verdicts it would change')
		.addHelpText(
			'after',
			examples(
				'a2a-firewall policy apply policy.yaml --dry-run',
				'a2a-firewall policy apply policy.yaml',
			),
		)
		.action(async (file: string, { dryRun }: { dryRun?: boolean }, command: Command) => {
			const text = await readText(file);
			await withFirewall(command, 'write', async (firewall) => {
				await showChanges(firewall, text, dryRun ? print : remark);
				await print(
					dryRun
						? 'The policy is valid. It was not applied.'
						: inForce(await firewall.policies.apply(text, operator())),
				);
			});
		});

	policy
		.command('edit')
		.description('open the policy in $VISUAL or $EDITOR, then validate and apply it')
		.addHelpText('after', examples('EDITOR="code --wait" a2a-firewall policy edit'))
		.action((_options: object, command: Command) => withFirewall(command, 'write', edit));

	addPolicyTest(policy);
}

const inForce = (version: number): string => `Policy version ${version} is in force.`;

/** Gives the number of recent verdicts that would change. Throws if the policy is not valid. */
async function showChanges(
	firewall: Firewall,
	text: string,
	say: (line: string) => unknown,
): Promise<number> {
	const { isSameException, previewPolicy } = await import('../../firewall/tuning');
	const { tried, changes } = await previewPolicy(firewall, text);
	const { parsePolicy } = await import('../../policy/parse');
	const { exceptions: kept = [] } = await parsePolicy(text);
	for (const exception of (await firewall.policies.current()).layers[0].exceptions) {
		if (kept.some((other) => isSameException(other, exception))) continue;
		await say(plain(`It drops the exception ${JSON.stringify(exception)}.`));
	}
	if (tried)
		await say(
			`This policy changes ${changes.length} of ${tried} recent verdicts${changes.length ? ':' : '.'}`,
		);
	for (const { record, before, after, rule } of changes.slice(0, SHOWN_CHANGES)) {
		await say(recordLine({ ...record, decision: `${before} -> ${after}`, rule }));
	}
	if (changes.length > SHOWN_CHANGES) await say(`and ${changes.length - SHOWN_CHANGES} more`);
	return changes.length;
}

async function edit(firewall: Firewall): Promise<void> {
	const stored = await firewall.policies.show();
	const original = stored.text.trim() ? stored.text : EMPTY_POLICY;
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
