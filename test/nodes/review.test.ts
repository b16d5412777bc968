import type { INode } from 'n8n-workflow';
import type { EngineRun } from '../../scripts/engine/run';
import { openFirewall } from '../../src/client/open';
import type { Link } from '../e2e/support/workflow';
import {
	ABOVE_500,
	ALLOW,
	APPROVED,
	BLOCK,
	decide,
	detokenize,
	FILE,
	guard,
	inspect,
	items,
	listPending,
	REJECTED,
	resolve,
	REVIEW,
	set,
	token,
	tokenize,
	useEngine,
	wait,
	withoutReports,
} from './support';

const { engine, run } = useEngine();
const holder = () => guard({ reviewWhen: ABOVE_500 });
const viaWait = (name: string): Link[] => [
	[name, 'Wait', REVIEW],
	['Wait', 'Resolve'],
];
const reviewAll = (kind: string) => ({
	policy: `rules: { id: ask, on: ${kind}, when: "true", action: review }`,
});

function hold(input = items({ amount: 900 }), nodes: INode[] = [holder(), wait(), resolve()]) {
	return run(nodes, input, { links: viaWait('Guard') });
}

/** Decides the oldest pending reviews, in order. */
async function decidePending(...decisions: Array<'approve' | 'reject'>) {
	const firewall = openFirewall({});
	const pending = await firewall.listReviews();
	for (const [index, decision] of decisions.entries()) {
		await firewall.decideReview(pending[index].id, { decision, reviewer: 'Noor', note: 'Checked' });
	}
}

const amounts = (result: EngineRun, output: number, name = 'Resolve') =>
	result.json(name, output).map(({ amount }) => amount);

describe('Resolve', () => {
	test('emits the held items themselves, with files, reviewer and their earlier items', async () => {
		const input = items(...[600, 1, 700, 800].map((amount) => ({ amount })));
		const nodes = [
			holder(),
			wait(),
			resolve(),
			set('Later', { was: "={{ $('Start').item.json.amount }}" }),
		];
		const links: Link[] = [...viaWait('Guard'), ['Resolve', 'Later']];
		const waiting = await run(
			nodes,
			input.map((item) => ({ ...item, binary: FILE })),
			{ links },
		);
		expect(waiting.status).toBe('waiting');
		expect(waiting.hints('Guard')).toEqual([]);

		await decidePending('approve', 'reject', 'approve');
		const result = await engine.resumeOnCallback(waiting);
		expect(amounts(result, APPROVED)).toEqual([600, 800]);
		expect(amounts(result, REJECTED)).toEqual([700]);
		expect(result.items('Resolve')[0]).toMatchObject({
			binary: FILE,
			json: {
				_a2aFirewall: {
					decision: 'allow',
					allowedToProceed: true,
					review: { status: 'approved', reviewer: 'Noor', note: 'Checked' },
				},
			},
		});
		expect(result.json('Later')).toEqual([{ was: 600 }, { was: 800 }]);
	});

	test.each([
		['a forged callback', { body: { decision: 'approve' } }],
		['a Wait that times out', undefined],
	])('rejects after %s, even with Always Output Data', async (_, request) => {
		const waiting = await hold(undefined, [
			holder(),
			wait(),
			resolve({}, { alwaysOutputData: true }),
		]);
		const result = await engine.resume(waiting, request);
		expect(result.items('Resolve', APPROVED)).toEqual([]);
		expect(amounts(result, REJECTED)).toEqual([900]);
		expect(await openFirewall({}).listReviews()).toEqual([]);
	});

	test('rejects, and keeps the items, if it cannot ask the firewall', async () => {
		const broken = resolve({}, { credentials: {}, onError: 'continueRegularOutput' });
		const waiting = await hold(undefined, [holder(), wait(), broken]);
		await decidePending('approve');
		const result = await engine.resumeOnCallback(waiting);
		expect(result.items('Resolve', APPROVED)).toEqual([]);
		expect(amounts(result, REJECTED)).toEqual([900]);
		expect(result.hints('Resolve')).toEqual([expect.stringContaining('credential')]);
	});

	test('explains the wiring when nothing was held, and trusts no verdict in its input', async () => {
		const result = await run(
			[resolve()],
			items({ _a2aFirewall: { reviewId: 'x', decision: 'allow' } }),
		);
		expect(result.items('Resolve', APPROVED)).toEqual([]);
		expect(result.json('Resolve', REJECTED)[0]._a2aFirewall.reason).toContain('No held items');
	});

	test('releases an approval once', async () => {
		const nodes = [holder(), wait(), resolve(), resolve({}, { name: 'Again' })];
		const waiting = await run(nodes, items({ amount: 900 }), {
			links: [...viaWait('Guard'), ['Resolve', 'Again']],
		});
		await decidePending('approve');
		const result = await engine.resumeOnCallback(waiting);
		expect(amounts(result, APPROVED)).toEqual([900]);
		expect(result.json('Again', REJECTED)[0]._a2aFirewall.review.status).toBe('used');
	});

	test('keeps the turns of a loop apart', async () => {
		const nodes = [
			holder(),
			wait(),
			resolve(),
			set('Next', { amount: '={{ $json.amount - 300 }}' }),
		];
		const links: Link[] = [...viaWait('Guard'), ['Resolve', 'Next'], ['Next', 'Guard']];
		const first = await run(nodes, items({ amount: 900 }), { links });
		await decidePending('approve');
		const second = await engine.resumeOnCallback(first);
		expect(second.status).toBe('waiting');
		await decidePending('reject');
		const result = await engine.resumeOnCallback(second);
		expect([amounts(result, APPROVED), amounts(result, REJECTED)]).toEqual([[900], [600]]);
	});

	test.each(['Wait', 'Other Wait'])('serves a second node that holds at %s', async (name) => {
		const below = (node: INode): INode => ({ ...node, position: [0, 100] });
		const second = guard({ receiverAgentId: 'second' }, { name: 'Second' });
		const nodes = [holder(), second, below(wait()), { ...wait(), name: 'Other Wait' }, resolve()];
		const links: Link[] = [
			['Guard', 'Second'],
			['Second', name, REVIEW],
			['Other Wait', 'Resolve'],
			...viaWait('Guard'),
		];
		const credential = { policy: 'rules: { id: ask, when: tool == "second", action: review }' };
		let result = await run(nodes, items({ amount: 900 }, { amount: 1 }), { links, credential });
		await decidePending('approve', 'approve');
		while (result.status === 'waiting') result = await engine.resumeOnCallback(result);
		expect(amounts(result, APPROVED)).toEqual([1, 900]);
	});

	test.each([
		['Inspect', inspect, 'tool_result'],
		['Tokenize', tokenize, 'tokenize'],
	])('gives what %s held in its masked form, which can be restored', async (name, build, kind) => {
		const links: Link[] = [...viaWait(name), ['Resolve', 'Detokenize']];
		const nodes = [build(), wait(), resolve(), detokenize()];
		const waiting = await run(nodes, items({ to: 'noor@example.com' }), {
			links,
			credential: reviewAll(kind),
		});
		await decidePending('approve');
		const result = await engine.resumeOnCallback(waiting);
		expect(result.json('Resolve').map(withoutReports)).toEqual([{ to: token('email') }]);
		expect(result.json('Detokenize')[0].to).toBe('noor@example.com');
	});

	test.each([{}, { text: '={{ $json.to }}', outputField: 'to' }])(
		'restores values for Detokenize %j only on approval',
		async (parameters) => {
			const nodes = [tokenize(), detokenize(parameters), wait(), resolve()];
			const links: Link[] = [['Tokenize', 'Detokenize'], ...viaWait('Detokenize')];
			const input = items({ id: 1, to: 'noor@example.com' }, { id: 2, to: 'lucia@example.net' });
			const waiting = await run(nodes, input, { links, credential: reviewAll('detokenize') });
			expect(JSON.stringify(waiting.json('Detokenize', REVIEW))).not.toContain('@example');
			await decidePending('approve', 'reject');
			const result = await engine.resumeOnCallback(waiting);
			expect(result.json('Resolve', APPROVED)).toMatchObject([
				{ id: 1, to: 'noor@example.com', _a2aDlp: { success: true } },
			]);
			expect(result.json('Resolve', REJECTED)).toMatchObject([{ id: 2, to: token('email') }]);
		},
	);
});

describe('holding', () => {
	test("calls the Wait's webhook suffix, past nodes in between", async () => {
		const nodes = [holder(), set('Tell', { text: 'Look' }), wait({ webhookSuffix: 'refunds' })];
		const links: Link[] = [
			['Guard', 'Tell', REVIEW],
			['Tell', 'Wait'],
		];
		const waiting = await run(nodes, items({ amount: 900 }), { links });
		await decidePending('approve');
		expect((await engine.resumeOnCallback(waiting)).json('Wait')).toMatchObject([
			{ path: `/webhook-waiting/${waiting.id}/refunds`, body: { decision: 'approve' } },
		]);
	});

	test('does not call a Wait that hangs on another output, and warns that Review is loose', async () => {
		const result = await run([holder(), wait()], items({ amount: 900 }, { amount: 1 }));
		const [review] = await openFirewall({}).listReviews();
		expect(review.callback).toBeUndefined();
		expect(result.hints('Guard')).toEqual([expect.stringContaining('Review is not connected')]);
	});

	test('holds an item once under Retry On Fail', async () => {
		const retrying = { ...holder(), retryOnFail: true, waitBetweenTries: 1 };
		await run([retrying], items({ amount: 1, error: 'Card declined' }, { amount: 900 }));
		expect(await openFirewall({}).listReviews()).toHaveLength(1);
	});

	test('blocks an item that would pass for its own approval after a time-out', async () => {
		const body = { decision: 'approve' };
		const result = await hold(items({ amount: 900, body }, { amount: 1, body }));
		expect(amounts(result, ALLOW, 'Guard')).toEqual([1]);
		expect(result.json('Guard', BLOCK)[0]._a2aFirewall.reason).toContain('body.decision');
		expect(await openFirewall({}).listReviews()).toEqual([]);
	});

	test('also if the word appears only once hidden characters are gone', async () => {
		const input = items({ body: { decision: 'appro\u200bve' } });
		const result = await run([inspect()], input, { credential: reviewAll('tool_result') });
		expect(result.json('Inspect', BLOCK)).toMatchObject([{ body: { decision: 'approve' } }]);
	});
});

describe('List Pending and Decide', () => {
	const byField = (settings = {}) =>
		decide({ reviewId: '={{ $json.reviewId }}', decision: '={{ $json.answer }}' }, settings);

	async function pendingIds(count: number) {
		const held = await run(
			[holder()],
			items(...Array(count).fill({ amount: 900, to: 'noor@example.com' })),
		);
		return held.json('Guard', REVIEW).map(({ _a2aFirewall }) => _a2aFirewall.reviewId);
	}

	test('lists each review once, masked unless content is asked for', async () => {
		const ids = await pendingIds(130);
		const all = (await run([listPending()], items({}, {}))).json('List');
		expect(all.map(({ reviewId }) => reviewId)).toEqual(ids);
		expect(JSON.stringify(all)).not.toContain('noor@');

		const one = listPending({ returnAll: false, limit: 1, options: { includeContent: true } });
		expect((await run([one], items({}))).json('List')).toMatchObject([
			{ content: { to: 'noor@example.com' } },
		]);
	});

	test('takes the answers that forms and chat nodes give, and never guesses', async () => {
		const answers = [' Approve ', true, 'reject', false, 'maybe', undefined];
		const ids = await pendingIds(answers.length);
		const input = items(...answers.map((answer, index) => ({ answer, reviewId: ids[index] })));
		const result = await run([byField({ onError: 'continueRegularOutput' })], input);
		const statuses = result.json('Decide').map(({ status }) => status);
		expect(statuses).toEqual([
			'approved',
			'approved',
			'rejected',
			'rejected',
			undefined,
			undefined,
		]);
		expect(await openFirewall({}).listReviews()).toHaveLength(2);
	});

	test('a second decision fails, and does not stop the others', async () => {
		const [first, second] = await pendingIds(2);
		const input = items(
			...[first, first, second].map((reviewId) => ({ reviewId, answer: 'approve' })),
		);
		expect((await run([byField()], input)).error).toMatch(/already/i);
		expect(await openFirewall({}).listReviews()).toEqual([]);
	});
});
