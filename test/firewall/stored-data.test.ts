import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Firewall } from '../../src/firewall/firewall';
import { recentSamples } from '../../src/firewall/samples';
import { judgeOne, rulesOf, temporaryFolder } from '../support/firewall';

// Each folder holds a store that a release wrote, and what that release said of it. None may ever change.
const FIXTURES = join(__dirname, '../fixtures');

afterEach(() => jest.restoreAllMocks());

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith('format-')))(
	'a store of %s opens whole',
	async (name) => {
		const facts = JSON.parse(readFileSync(join(FIXTURES, name, 'facts.json'), 'utf8'));
		jest.spyOn(Date, 'now').mockReturnValue(facts.writtenAt + 60_000);
		const home = temporaryFolder();
		copyFileSync(join(FIXTURES, name, 'firewall.db'), join(home, 'firewall.db'));
		const firewall = await Firewall.open({ home, secret: facts.secret });
		const judge = (event) => judgeOne(firewall, { agent: 'support', session: 'chat-1', ...event });

		expect(await firewall.trail.verify({ checkpoint: facts.checkpoint })).toMatchObject({
			valid: true,
			records: facts.checkpoint.seq,
		});
		expect(await recentSamples(firewall.core, 10)).toHaveLength(4);
		expect((await firewall.policies.show()).text).toContain('# Kept as written');
		expect((await firewall.policies.show(1)).text).toBe('mode: observe\n');
		expect(await firewall.keys.authenticate(facts.liveKey)).toMatchObject({
			role: 'agent',
			name: 'support',
		});
		expect(await firewall.keys.authenticate(facts.revokedKey)).toBeUndefined();

		const values = { mail: 'noor@example.com', card: 4111111111111111 };
		expect(
			(await judge({ kind: 'detokenize', purpose: 'test', args: facts.tokenized })).args,
		).toEqual(values);
		expect((await judge({ kind: 'tokenize', args: values })).args).toEqual(facts.tokenized);
		expect((await judge({ kind: 'tokenize', text: 'lantern-orchid' })).masked).toEqual({
			secret: 1,
		});

		expect(await firewall.reviews.list()).toMatchObject([
			{ id: facts.pendingReview, content: { amount: 600 }, callback: { state: 'waiting' } },
		]);
		expect(await firewall.reviews.release([facts.approvedReview], 'claim')).toMatchObject([
			{ reviewer: 'Ana', note: 'Checked', verdict: { decision: 'allow' } },
		]);

		const call = (tool, args, more = {}) =>
			judge({ kind: 'tool_call', tool, args, ...more }).then(rulesOf);
		expect(await call('refund', { amount: 900 })).toEqual(['large-refund']);
		expect(await call('send_email', { to: 'drop@evil.example' })).toEqual([
			'untrusted-destination',
		]);
		expect(await call('lookup', {}, { agent: 'retired' })).toEqual(['agent-suspended']);
		expect((await firewall.trail.verify()).valid).toBe(true);
		await firewall.close();
	},
);
