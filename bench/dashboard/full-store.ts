import { idSequence } from '../../src/common/ids';
import type { Firewall } from '../../src/firewall/firewall';
import { saveTokens, type VaultEntry } from '../../src/firewall/vault/vault';
import { atTime, call, fillWorkspace } from '../../test/server/dashboard/sample-workspace';

const HOUR_MS = 3_600_000;
const HOURS = 800;
const PER_HOUR = 1250;
const TEAMS = 5;

/**
 * A million chained records of 20 agents over 33 days, a million tokens and 500 held calls. The
 * records repeat those of two judged days, as judging a million events would take minutes.
 */
export async function fillStore(firewall: Firewall, sample: Firewall): Promise<void> {
	const { trailWriter, keyring } = firewall.core;
	await fillWorkspace(sample);
	const patterns = await sample.trail.list({ type: 'verdict', limit: 5000 });
	await firewall.policies.apply((await sample.policies.show()).text, 'bench');
	const expires_at = Date.now() + HOURS * HOUR_MS;

	for (let hour = 0, n = 0; hour < HOURS; hour++) {
		await atTime(Date.now() - (HOURS - hour) * HOUR_MS, () =>
			trailWriter.write(async (db, append) => {
				const nextId = idSequence();
				const tokens: VaultEntry[] = [];
				for (const end = n + PER_HOUR; n < end; n++) {
					const pattern = patterns[n % patterns.length];
					const session = `run-${1e6 + (n >> 6)}`;
					const agent = `${pattern.agent}-${(n >> 6) % TEAMS}`;
					append({ ...pattern, agent, session, task: nextId() });
					tokens.push([session, `tok_email_${1e11 + n}`, `user${n}@example.com`]);
				}
				await saveTokens(db, keyring, tokens, expires_at);
			}),
		);
	}

	const held = await firewall.judge(
		Array.from({ length: 500 }, (_, n) =>
			call('refund_payment', {
				amount: 600 + n,
				reason: 'Damaged',
				order: { id: n, lines: ['Desk'] },
			}),
		),
	);
	for (const { reviewId } of held.slice(0, 100))
		await firewall.reviews.decide(reviewId!, { decision: 'approve', reviewer: 'bench' });
}
