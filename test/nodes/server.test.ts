import { freePort } from '../../scripts/service';
import type { Link } from '../e2e/support/workflow';
import { newServer } from '../support/server';
import {
	ABOVE_500,
	ALLOW,
	APPROVED,
	BLOCK,
	detokenize,
	guard,
	INJECTION,
	inspect,
	items,
	resolve,
	REVIEW,
	token,
	tokenize,
	useEngine,
	wait,
	withoutReports,
} from './support';

const { engine, run } = useEngine();
const ROW = { to: 'noor@example.com', amount: 1 };
const failOpen = { options: { onError: 'open' } };

test('the nodes judge, mask, hold and restore through a server', async () => {
	const server = await newServer();
	const credential = { baseUrl: ` ${server.url}/ `, apiKey: ` ${server.key}\n` };
	const nodes = [inspect(), guard({ reviewWhen: ABOVE_500 }), wait(), resolve(), detokenize()];
	const links: Link[] = [
		['Inspect', 'Guard'],
		['Guard', 'Wait', REVIEW],
		['Wait', 'Resolve'],
		['Resolve', 'Detokenize'],
	];
	const waiting = await run(nodes, items(ROW, { text: INJECTION }, { ...ROW, amount: 900 }), {
		credential,
		links,
	});
	expect(waiting.json('Inspect', BLOCK)).toHaveLength(1);
	expect(waiting.json('Guard', ALLOW)).toMatchObject([{ to: token('email') }]);

	const [{ _a2aFirewall }] = waiting.json('Guard', REVIEW);
	await server
		.client()
		.decideReview(_a2aFirewall.reviewId, { decision: 'approve', reviewer: 'Noor' });
	const result = await engine.resumeOnCallback(waiting);
	expect(result.json('Resolve', APPROVED)).toHaveLength(1);
	expect(result.json('Detokenize').map(withoutReports)).toEqual([{ ...ROW, amount: 900 }]);
});

test('an agent key tokenizes, and cannot restore', async () => {
	const server = await newServer();
	const credential = { baseUrl: server.url, apiKey: await server.newKey('agent', 'support-bot') };
	const result = await run([tokenize(), detokenize()], items(ROW), { credential });
	expect(result.json('Detokenize', BLOCK)).toMatchObject([
		{ to: token('email'), _a2aFirewall: { reason: expect.stringContaining('workspace key') } },
	]);
});

test('a wrong key never fails open', async () => {
	const credential = { baseUrl: (await newServer()).url, apiKey: 'wrong' };
	const result = await run([guard(failOpen)], items(ROW), { credential });
	expect(result.json('Guard', BLOCK)).toMatchObject([
		{ _a2aFirewall: { errorCode: 'unauthorized' } },
	]);
});

describe('while the server is down', () => {
	const down = async () => ({
		credential: { baseUrl: `http://127.0.0.1:${await freePort()}`, apiKey: 'a-key' },
	});

	test('Guard blocks, unless told to fail open, and its own conditions hold even then', async () => {
		expect((await run([guard()], items(ROW), await down())).json('Guard', ALLOW)).toEqual([]);

		const node = guard({ ...failOpen, reviewWhen: ABOVE_500 });
		const result = await run([node], items(ROW, { amount: 900 }), await down());
		expect(result.json('Guard', ALLOW)).toMatchObject([
			{ ...ROW, _a2aFirewall: { errorCode: 'unavailable' } },
		]);
		expect(result.json('Guard', BLOCK)).toMatchObject([{ amount: 900 }]);
		expect(result.hints('Guard')).toContainEqual(
			expect.stringContaining('went to Allow unchecked'),
		);
	});

	test('Inspect Response can fail open, and Tokenize cannot', async () => {
		const nodes = [inspect({ ...failOpen, content: '={{ $json.to }}' }), tokenize(failOpen)];
		const result = await run(nodes, items(ROW), await down());
		expect(result.json('Inspect', ALLOW)).toMatchObject([{ sanitizedContent: ROW.to }]);
		expect(result.json('Tokenize', BLOCK).map(withoutReports)).toEqual([{}]);
	});

	test('an item over the limits does not fail open', async () => {
		const result = await run(
			[guard(failOpen)],
			items({ text: 'a '.repeat(9_000_000) }),
			await down(),
		);
		expect(result.items('Guard', ALLOW)).toHaveLength(0);
	});
});
