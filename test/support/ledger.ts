import assert from 'node:assert/strict';
import { Firewall, type FirewallOptions } from '../../src/firewall/firewall';

const callerRules = [{ id: 'ask', action: 'review', reason: 'Ask first.' }];

/** All that a firewall acknowledged, which must outlive any fault. */
export class Ledger {
	readonly verdicts = new Map<string, string>();
	readonly tokens = new Map<string, string>();
	readonly decisions = new Map<string, string>();
	private next = 0;

	constructor(private readonly heldText = 'Pay the invoice') {}

	/** Tokenizes, holds and decides once. Gives the error, if any. */
	async step(client) {
		const address = `ledger${this.next++}@example.com`;
		const verdicts = await client.judge([
			{ kind: 'tokenize', text: address, scope: 'named:ledger' },
			{ kind: 'prompt', text: this.heldText, callerRules, session: 'ledger' },
		]);
		const [masked, held] = verdicts;
		assert.deepEqual(
			verdicts.map(({ decision }) => decision),
			[masked.error ? 'block' : 'allow', held.error ? 'block' : 'review'],
		);
		if (masked.error ?? held.error) return masked.error ?? held.error;
		for (const { id, decision } of verdicts) this.verdicts.set(id, decision);
		this.tokens.set(masked.text, address);
		const decision = this.next % 2 ? 'approve' : 'reject';
		try {
			const { status } = await client.decideReview(held.reviewId, { decision, reviewer: 'Dana' });
			this.decisions.set(held.reviewId, status);
		} catch (error) {
			return error;
		}
	}

	/** Works until something fails, and gives that error. */
	async workUntilFailure(client, maxSteps = 100_000) {
		for (let step = 0; step < maxSteps; step++) {
			const error = await this.step(client);
			if (error) return error;
		}
		throw new Error('Nothing failed.');
	}

	async assertKept(store: FirewallOptions): Promise<void> {
		const firewall = await Firewall.open(store);
		try {
			const records = await firewall.trail.list({ type: 'verdict', limit: 1e6 });
			const recorded = new Map(records.map(({ task, decision }) => [task, decision]));
			for (const [id, decision] of this.verdicts) assert.equal(recorded.get(id), decision);
			for (const [id, status] of this.decisions)
				assert.equal(await firewall.reviews.status(id), status);
			const [{ args, reason }] = await firewall.judge([
				{
					kind: 'detokenize',
					args: [...this.tokens.keys()],
					scope: 'named:ledger',
					purpose: 'test',
				},
			]);
			assert.equal(JSON.stringify(args), JSON.stringify([...this.tokens.values()]), reason);
			assert.equal((await firewall.trail.verify()).problem, undefined);
		} finally {
			await firewall.close();
		}
	}
}
