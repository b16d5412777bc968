import { openFirewall } from '../../src/client/open';
import { Signer } from '../../src/client/http/signing';
import { runCli } from '../support/cli';
import { temporaryFolder } from '../support/firewall';
import { describeWithPostgres, usePostgres } from '../support/postgres';
import { serve } from '../support/serve';

const HELLO = { kind: 'prompt', text: 'Hello' };
const HELD = { ...HELLO, callerRules: [{ id: 'ask', action: 'review', reason: 'Ask first.' }] };

describeWithPostgres('two replicas on one PostgreSQL', () => {
	const postgres = usePostgres();
	let replicas;
	let clients;
	let cli;

	beforeAll(async () => {
		const store = await postgres.newStore();
		const home = temporaryFolder();
		const env = { A2A_FIREWALL_DATABASE_URL: store.databaseUrl, A2A_FIREWALL_SECRET: store.secret };
		cli = (args, input?) => runCli(home, args, { env, input });
		replicas = await Promise.all([serve(home, store), serve(home, store)]);
		const apiKey = replicas[0].key ?? replicas[1].key;
		clients = replicas.map(({ url }) => openFirewall({ url, apiKey }));
	});

	const onBoth = (event, over = clients) =>
		Promise.all(over.map(async (client) => (await client.judge([event]))[0]));

	test('that start together print one workspace key', () => {
		expect(replicas.filter(({ key }) => key)).toHaveLength(1);
	});

	test('record an id that reaches both at once one time', async () => {
		const verdicts = await onBoth({ ...HELD, id: 'task-1' });
		expect(verdicts.filter(({ replayed }) => replayed)).toHaveLength(1);
		expect(verdicts[0].reviewId).toBe(verdicts[1].reviewId);
	});

	test('release an approval to one of two racing claims', async () => {
		for (const { reviewId } of await clients[0].judge(Array(10).fill(HELD))) {
			await clients[1].decideReview(reviewId, { decision: 'approve', reviewer: 'Dana' });
			const releases = await Promise.all(
				clients.map((client, index) => client.releaseReviews([reviewId], `claim ${index}`)),
			);
			expect(releases.map(([{ status }]) => status).sort()).toEqual(['approved', 'used']);
		}
	});

	test('both take a new key at once, and follow a revoked key and a new policy', async () => {
		const [{ key, id }] = (await cli('keys create --role agent --name a --json'.split(' '))).json();
		const agents = replicas.map(({ url }) => openFirewall({ url, apiKey: key }));
		expect(await onBoth(HELLO, agents)).toMatchObject(Array(2).fill({ decision: 'allow' }));

		await cli(['keys', 'revoke', id]);
		await cli(['policy', 'apply', '-'], 'tools: { deny: wire }');
		// What is promised for after 2 seconds must hold then, with no more asking.
		await new Promise((resolve) => setTimeout(resolve, 2000));
		expect(await onBoth(HELLO, agents)).toMatchObject(
			Array(2).fill({ error: { code: 'unauthorized' } }),
		);
		expect(await onBoth({ kind: 'tool_call', tool: 'wire' })).toMatchObject(
			Array(2).fill({ decision: 'block' }),
		);
	});

	test('take a signed request once between them', async () => {
		const body = JSON.stringify({ events: [HELLO] });
		const headers = {
			authorization: `Bearer ${replicas[0].key ?? replicas[1].key}`,
			...new Signer('ab'.repeat(32)).headersFor('/v1/batch', body),
		};
		const replies = await Promise.all(
			replicas.map(({ url }) => fetch(`${url}/v1/batch`, { method: 'POST', headers, body })),
		);
		expect(replies.map(({ status }) => status).sort()).toEqual([200, 401]);
	});

	test.each(['SIGINT', 'SIGQUIT'])(
		'fail closed while PostgreSQL is down (%s), and carry on when it is back',
		async (signal) => {
			const [{ text }] = await clients[0].judge([{ kind: 'tokenize', text: 'noor@example.com' }]);
			const busy = clients.map((client) => client.judge(Array(3000).fill(HELLO)));
			await postgres.stop(signal);
			for (const { decision, error } of (await Promise.all(busy)).flat())
				expect([decision, error?.code]).toEqual(
					error ? ['block', 'unavailable'] : ['allow', undefined],
				);

			expect(await onBoth(HELLO)).toMatchObject(
				Array(2).fill({ decision: 'block', error: { code: 'unavailable' } }),
			);
			const ready = await fetch(`${replicas[0].url}/ready`);
			expect([ready.status, ready.headers.get('retry-after')]).toEqual([503, '1']);
			expect((await fetch(`${replicas[0].url}/health`)).status).toBe(200);
			expect(await (await fetch(`${replicas[0].url}/metrics`)).text()).toContain('store_up 0');

			await postgres.start();
			expect(await onBoth({ kind: 'detokenize', text, purpose: 'reply' })).toMatchObject(
				Array(2).fill({ text: 'noor@example.com' }),
			);
			expect(replicas[0].service.log).toContain('Check that PostgreSQL is running');
			expect(replicas[0].service.log).not.toMatch(/hunter2|noor@/);
		},
	);

	test('leave one trail that verifies', async () => {
		expect((await cli(['trail', 'verify', '--json'])).json()).toMatchObject([{ valid: true }]);
	});
});
