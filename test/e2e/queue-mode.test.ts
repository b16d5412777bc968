import { openFirewall } from '../../src/client/open';
import { usePostgres } from '../support/postgres';
import {
	FIREWALL_CREDENTIAL,
	firewallNode,
	N8n,
	readExample,
	splitItems,
	webhook,
	workflow,
} from './support';
import { FirewallServer } from './support/firewall-server';

const postgres = usePostgres();
const n8n = new N8n({ workers: 2 });

let replicas: FirewallServer[] = [];
let apiKey: string;
let credentials: Array<{ id: string | null; name: string }>;

beforeAll(async () => {
	// Workers that share n8n's own SQLite file lock each other out.
	const n8nStore = new URL((await postgres.newStore()).databaseUrl);
	await n8n.start({
		DB_TYPE: 'postgresdb',
		DB_POSTGRESDB_HOST: n8nStore.hostname,
		DB_POSTGRESDB_PORT: n8nStore.port,
		DB_POSTGRESDB_USER: n8nStore.username,
		DB_POSTGRESDB_DATABASE: n8nStore.pathname.slice(1),
	});

	const { databaseUrl, secret } = await postgres.newStore();
	const env = { A2A_FIREWALL_DATABASE_URL: databaseUrl, A2A_FIREWALL_SECRET: secret };
	replicas = [new FirewallServer(env), new FirewallServer(env)];
	await Promise.all(replicas.map((replica) => replica.start()));
	({ apiKey } = replicas[0].credential('workspace'));
	credentials = await Promise.all(
		replicas.map(({ url }) => n8n.createCredential(FIREWALL_CREDENTIAL, { baseUrl: url, apiKey })),
	);
});

afterAll(() => Promise.all([n8n, ...replicas].map((each) => each.dispose())));

const through = (replica: number) => ({
	credentials: { [FIREWALL_CREDENTIAL]: credentials[replica] },
});

test('a token made on one replica restores on the other, on both workers', async () => {
	const restore = { operation: 'detokenize', purpose: 'reply' };
	const deployment = await n8n.deploy(
		workflow([
			webhook(),
			splitItems(),
			firewallNode('Tokenize', 'a2aFirewallDlp', {}, through(0)),
			firewallNode('Detokenize', 'a2aFirewallDlp', restore, through(1)),
		]),
	);
	const addresses = Array.from({ length: 12 }, (_, index) => `user${index}@example.com`);
	await Promise.all(addresses.map((to) => deployment.call({ items: [{ to }] })));

	const restored = [];
	for (const id of await deployment.executionIds()) {
		const execution = await deployment.finished(id);
		expect(execution.json('Tokenize')[0].to).toMatch(/^tok_email_/);
		restored.push(execution.json('Detokenize')[0].to);
	}
	expect(restored.sort()).toEqual(addresses.sort());
	expect(n8n.workerLogs.map((log) => /started execution/.test(log))).toEqual([true, true]);
});

test('two reviewers who race on two replicas give one decision, and n8n follows it', async () => {
	const example = readExample('review-wait-resolve');
	const named = (name: string) => example.nodes.find((each) => each.name === name)!;
	Object.assign(named('Guard'), through(0));
	Object.assign(named('Resolve'), through(1));
	const deployment = await n8n.deploy(example);
	const refunds = [901, 902, 903, 904, 905, 906].map((amount) => ({ amount }));
	const waiting = await deployment.run({ refunds });
	expect(waiting.status).toBe('waiting');

	const reviewers = replicas.map(({ url }) => openFirewall({ url, apiKey }));
	const approved = [];
	for (const [index, { amount, _a2aFirewall }] of waiting.json('Guard', 2).entries()) {
		const outcomes = await Promise.all(
			reviewers.map((reviewer, seat) =>
				reviewer
					.decideReview(_a2aFirewall.reviewId, {
						decision: (index + seat) % 2 ? 'approve' : 'reject',
						reviewer: `Reviewer ${seat}`,
					})
					.then(
						({ status }) => status,
						({ code }) => code,
					),
			),
		);
		expect(outcomes.filter((outcome) => outcome === 'conflict')).toHaveLength(1);
		if (outcomes.includes('approved')) approved.push(amount);
	}

	const finished = await deployment.finished(waiting.id);
	expect(finished.runs('Resolve')).toHaveLength(1);
	expect(finished.json('Resolve').map(({ amount }) => amount)).toEqual(approved);
	expect(finished.json('Resolve', 1)).toHaveLength(refunds.length - approved.length);
});

test('the built-in firewall refuses, and points to the server', async () => {
	const guard = firewallNode('Guard', 'a2aFirewallGuard');
	const execution = await (await n8n.deploy(workflow([webhook(), guard]))).run();
	expect(JSON.stringify(execution.json('Guard', 1))).toContain('a2a-firewall serve');
});

test('the trail that both replicas wrote verifies', () => {
	const { valid, records } = JSON.parse(replicas[1].cli(['trail', 'verify', '--json']));
	expect(valid).toBe(true);
	expect(records).toBeGreaterThan(36);
});
