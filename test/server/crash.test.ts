import { until } from '../../scripts/service';
import { openFirewall } from '../../src/client/open';
import { Firewall } from '../../src/firewall/firewall';
import { temporaryFolder } from '../support/firewall';
import { describeWithPostgres, usePostgres } from '../support/postgres';
import { serve } from '../support/serve';

const WORKERS = 8;
const KILLS = 3;
const callerRules = [{ id: 'ask', action: 'review', reason: 'Ask first.' }];

/** Works until the server is gone, and notes all that it was told. */
async function load(client, acknowledged) {
	for (;;) {
		const address = `user${acknowledged.next++}@example.com`;
		const [masked, held] = await client.judge([
			{ kind: 'tokenize', text: address, scope: 'crash' },
			{ kind: 'prompt', text: 'Pay the invoice', callerRules },
		]);
		if (masked.error) return masked.error.code;
		acknowledged.verdicts.push(masked, held);
		acknowledged.tokens.set(masked.text, address);
		const decision = acknowledged.next % 2 ? 'approve' : 'reject';
		try {
			const { status } = await client.decideReview(held.reviewId, { decision, reviewer: 'Dana' });
			acknowledged.decisions.set(held.reviewId, status);
		} catch (error) {
			return error.code;
		}
	}
}

async function losesNothing(store?) {
	const home = temporaryFolder();
	const acknowledged = { next: 0, verdicts: [], tokens: new Map(), decisions: new Map() };
	let apiKey;
	for (let kill = 1; kill <= KILLS; kill++) {
		const { service, url, key } = await serve(home, store);
		apiKey ??= key;
		const client = openFirewall({ url, apiKey });
		const workers = Array.from({ length: WORKERS }, () => load(client, acknowledged));
		await until('some load', () => acknowledged.decisions.size >= kill * 60);
		await service.stop('SIGKILL');
		expect(await Promise.all(workers)).toEqual(Array(WORKERS).fill('unavailable'));
	}

	const firewall = await Firewall.open({ home, ...store });
	try {
		const records = await firewall.trail.list({ type: 'verdict', limit: 1e6 });
		const recorded = new Map(records.map(({ task, decision }) => [task, decision]));
		for (const { id, decision } of acknowledged.verdicts) expect(recorded.get(id)).toBe(decision);
		for (const [id, status] of acknowledged.decisions)
			expect(await firewall.reviews.status(id)).toBe(status);
		const [{ args }] = await firewall.judge([
			{
				kind: 'detokenize',
				args: [...acknowledged.tokens.keys()],
				scope: 'crash',
				purpose: 'test',
			},
		]);
		expect(args).toEqual([...acknowledged.tokens.values()]);
		expect(await firewall.trail.verify()).toMatchObject({ valid: true });
	} finally {
		await firewall.close();
	}
}

const TITLE = 'kill -9 under load loses no acknowledged verdict, token or decision';

describe('on SQLite', () => {
	test(TITLE, () => losesNothing());
});

describeWithPostgres('on PostgreSQL', () => {
	const postgres = usePostgres();
	test(TITLE, async () => losesNothing(await postgres.newStore()));
});
