import type { INode } from 'n8n-workflow';
import {
	FIREWALL_CREDENTIAL,
	firewallNode,
	node,
	readExample,
	splitItems,
	until,
	useN8n,
	webhook,
	workflow,
	type Deployment,
	type Execution,
	type Link,
} from './support';
import { launchChromium, openEditor, screenshotPath } from './support/browser';
import { useFirewallServer } from './support/firewall-server';
import { startMailbox } from './support/mailbox';

// The form's sign-in is a page of the editor.
const n8n = useN8n({ editor: true });

const refunds = (...amounts: number[]) => ({
	refunds: amounts.map((amount) => ({ amount, to: 'noor@example.com' })),
});
const amounts = (execution: Execution, name: string) =>
	execution.json(name).map(({ amount }) => amount);
const reviewIds = (execution: Execution): string[] =>
	execution.json('Guard', 2).map(({ _a2aFirewall }) => _a2aFirewall.reviewId);
const withPolicy = async (policy: string) => ({
	[FIREWALL_CREDENTIAL]: await n8n.createCredential(FIREWALL_CREDENTIAL, { policy }),
});

function example(name: string, waitParameters = {}) {
	const json = readExample(name);
	Object.assign(json.nodes.find((each) => each.name === 'Wait')!.parameters, waitParameters);
	return json;
}

const guard = () => readExample('review-wait-resolve').nodes.find(({ name }) => name === 'Guard')!;
const wait = () => node('Wait', 'wait', 1.1, { resume: 'webhook' });
const resolve = () => firewallNode('Resolve', 'a2aFirewallReview');
const decideNode = (reviewId: string, decision: string) =>
	firewallNode('Decide', 'a2aFirewallReview', {
		operation: 'decide',
		reviewId,
		decision,
		reviewer: 'Noor',
	});
const set = (name: string, field: string, value: string): INode =>
	node(name, 'set', 3.4, {
		assignments: { assignments: [{ name: field, value, type: 'number' }] },
	});

let recommended: Deployment;
let decider: Deployment;
beforeAll(async () => {
	recommended = await n8n.deploy(example('review-wait-resolve'));
	decider = await n8n.deploy(
		workflow([webhook(), splitItems(), decideNode('={{ $json.id }}', '={{ $json.decision }}')]),
	);
});

/** Decides an execution's latest reviews with the Review node, so that n8n alone does the work. */
async function decide(execution: Execution, ...decisions: string[]) {
	const ids = reviewIds(execution).slice(-decisions.length);
	const items = decisions.map((decision, index) => ({ id: ids[index], decision }));
	expect((await decider.run({ items })).status).toBe('success');
}

test('with no server, two of three held items are approved in a form, and exactly those go on', async () => {
	await n8n.deploy(readExample('approve-from-form'));
	const waiting = await recommended.run(refunds(600, 20, 700, 800));
	expect(amounts(waiting, 'Pay Refund')).toEqual([20]);

	const formUrl = `${n8n.url}/form/firewall-reviews`;
	const stranger = await until('the form', async () => {
		const response = await fetch(formUrl, { redirect: 'manual' });
		return response.status !== 404 && response;
	});
	expect(stranger.ok).toBe(false);

	const browser = await launchChromium();
	try {
		const page = await openEditor(browser, n8n.url);
		await page.goto(formUrl);
		await page.getByRole('button', { name: 'Allow access' }).click();
		await page.getByRole('button', { name: 'Show it' }).waitFor();
		for (const decision of ['Approve', 'Reject', 'Approve']) {
			await page.goto(formUrl);
			await page.getByRole('button', { name: 'Show it' }).click();
			await page.getByLabel('Decision').selectOption(decision);
			await page.getByLabel('Note').fill('Seen in the form');
			await page.screenshot({ path: screenshotPath('review-form') });
			await page.getByRole('button', { name: 'Decide' }).click();
			await page.getByText('The item was').waitFor();
		}
		await page.goto(formUrl);
		await page.getByRole('button', { name: 'Show it' }).click();
		await page.getByText('Nothing waits').waitFor();
	} finally {
		await browser.close();
	}

	const finished = await recommended.finished(waiting.id);
	expect(amounts(finished, 'Resolve')).toEqual([600, 800]);
	expect(finished.json('Rejected')).toMatchObject([
		{
			amount: 700,
			_a2aFirewall: { review: { reviewer: 'owner@example.com', note: 'Seen in the form' } },
		},
	]);
});

test('a notification becomes a mail, whose link decides only when its form is sent', async () => {
	const mailbox = await startMailbox();
	const smtp = await n8n.createCredential('smtp', {
		host: '127.0.0.1',
		port: mailbox.port,
		secure: false,
		disableStartTls: true,
	});
	const approval = await n8n.deploy(readExample('approve-by-mail'), { smtp });
	const deployment = await n8n.deploy(
		example('review-wait-resolve'),
		await withPolicy(`notify: ${approval.webhookUrl}`),
	);
	const waiting = await deployment.run(refunds(900));

	const mail = await until('the mail', () => mailbox.mails[0]);
	mailbox.close();
	expect(mail).toContain('refund_payment');
	expect(mail).not.toContain('noor@example.com');
	const link = /href="([^"]*webhook-waiting[^"]*)"/.exec(mail)![1].replaceAll('&amp;', '&');
	await approval.settled((await approval.executionIds())[0]);
	expect(await (await fetch(link)).text()).toContain('<form');
	expect((await deployment.settled(waiting.id)).status).toBe('waiting');

	const answer = new FormData();
	answer.set('field-0', 'Approve');
	await fetch(link, { method: 'POST', body: answer });
	expect((await deployment.finished(waiting.id)).json('Pay Refund')).toMatchObject([
		{ amount: 900, _a2aFirewall: { review: { reviewer: 'reviewer@example.com' } } },
	]);
});

test.each([
	['GET', ['approve', 'approve'], 'All Approved', 'approve'],
	['POST', ['approve', 'reject'], 'Not Approved', 'reject'],
])(
	'the basic IF recipe works with the Wait on %s',
	async (httpMethod, decisions, end, decision) => {
		const deployment = await n8n.deploy(example('review-basic-if', { httpMethod }));
		const waiting = await deployment.run(refunds(600, 700));
		await decide(waiting, ...decisions);
		const [{ body }] = (await deployment.finished(waiting.id)).json(end);
		expect(body).toMatchObject({
			decision,
			review_token: expect.any(String),
			task_id: expect.any(String),
		});
		expect(body.reviews).toHaveLength(2);
	},
);

test('a decision that comes before the Wait is reached still wakes it', async () => {
	const nodes = [
		webhook(),
		splitItems(),
		guard(),
		decideNode('={{ $json._a2aFirewall.reviewId }}', 'approve'),
		node('Slow Step', 'wait', 1.1, { amount: 2 }),
		wait(),
		resolve(),
	];
	const links = nodes
		.slice(1)
		.map(({ name }, index): Link => [nodes[index].name, name, name === 'Decide' ? 2 : 0]);
	const deployment = await n8n.deploy(workflow(nodes, links));
	const finished = await deployment.finished(await deployment.start({ items: [{ amount: 900 }] }));
	expect(amounts(finished, 'Resolve')).toEqual([900]);
});

test('a forged callback approves nothing', async () => {
	const waiting = await recommended.run(refunds(900));
	const response = await fetch(waiting.runs('Wait')[0].metadata!.resumeUrl! + '&decision=approve', {
		method: 'POST',
		headers: { 'content-type': 'application/json' },
		body: '{"decision":"approve"}',
	});
	expect(response.status).toBe(200);
	const finished = await recommended.finished(waiting.id);
	expect([amounts(finished, 'Pay Refund'), amounts(finished, 'Rejected')]).toEqual([[], [900]]);
});

test('a loop holds twice, and files and earlier items come back with each item', async () => {
	const nodes = [
		webhook(),
		node('Order', 'set', 3.4, {
			assignments: { assignments: [{ name: 'amount', value: 900, type: 'number' }] },
			includeOtherFields: true,
			include: 'selected',
			options: { stripBinary: false },
		}),
		guard(),
		wait(),
		resolve(),
		set('Next', 'amount', "={{ $json.amount - $('Webhook').item.json.body.step }}"),
	];
	const links: Link[] = [
		['Webhook', 'Order'],
		['Order', 'Guard'],
		['Guard', 'Wait', 2],
		['Wait', 'Resolve'],
		['Resolve', 'Next'],
		['Next', 'Guard'],
	];
	const deployment = await n8n.deploy(workflow(nodes, links));
	const form = new FormData();
	form.set('step', '300');
	form.set('receipt', new Blob(['hello']), 'receipt.txt');

	const first = await deployment.run(form);
	await decide(first, 'approve');
	const second = await until('the second hold', async () => {
		const execution = await deployment.settled(first.id);
		return reviewIds(execution).length === 2 && execution;
	});
	expect(second.status).toBe('waiting');
	expect(second.items('Resolve')[0].binary).toMatchObject({ receipt: { fileName: 'receipt.txt' } });
	await decide(second, 'reject');
	const finished = await deployment.finished(first.id);
	expect(amounts(finished, 'Resolve')).toEqual([900]);
	expect(finished.json('Resolve', 1)).toMatchObject([{ amount: 600 }]);
});

test('after n8n was killed, decisions and expiry arrive although no node has run', async () => {
	const expiring = await n8n.deploy(
		example('review-wait-resolve'),
		await withPolicy('review: { expires_hours: 0.002 }'),
	);
	const decidedWhileDown = await recommended.run(refunds(600));
	const decidedLater = await recommended.run(refunds(700));
	const expired = await expiring.run(refunds(900));
	await n8n.kill();
	n8n.cli(['review', 'approve', reviewIds(decidedWhileDown)[0]]);
	await n8n.start({ N8N_DISABLE_UI: 'true' });

	expect(amounts(await recommended.finished(decidedWhileDown.id), 'Pay Refund')).toEqual([600]);
	expect((await expiring.finished(expired.id)).json('Rejected')).toMatchObject([
		{ amount: 900, _a2aFirewall: { review: { status: 'expired' } } },
	]);
	await decide(decidedLater, 'approve');
	expect(amounts(await recommended.finished(decidedLater.id), 'Pay Refund')).toEqual([700]);
});

test('a Wait that times out approves nothing, in either recipe', async () => {
	const limited = { limitWaitTime: true, resumeAmount: 1, resumeUnit: 'seconds' };
	const withResolve = await n8n.deploy(example('review-wait-resolve', limited));
	const withIf = await n8n.deploy(example('review-basic-if', limited));
	const first = await withResolve.run(refunds(800));
	const second = await withIf.run({
		refunds: [{ amount: 800 }, { amount: 801, body: { decision: 'approve' } }],
	});

	// n8n looks for overdue Waits once a minute.
	const resolved = await withResolve.finished(first.id);
	expect([amounts(resolved, 'Pay Refund'), amounts(resolved, 'Rejected')]).toEqual([[], [800]]);
	const basic = await withIf.finished(second.id);
	const ends = ['All Approved', 'Not Approved', 'Blocked'];
	expect(ends.map((name) => amounts(basic, name))).toEqual([[], [800], [801]]);
});

describe('with a firewall server', () => {
	const server = useFirewallServer();
	let data: { baseUrl: string; apiKey: string };
	beforeAll(() => void (data = server.credential('workspace')));

	test('the credential test passes with the key, and fails with a wrong one', async () => {
		expect(await n8n.testCredential(data)).toMatchObject({ status: 'OK' });
		// n8n drops the fields that it hides, and these show only beside a URL.
		for (const [field, cause] of Object.entries({ workspaceId: /workspace/i, signingKey: /hex/ })) {
			expect((await n8n.testCredential({ ...data, [field]: 'wrong' })).message).toMatch(cause);
		}
		expect(await n8n.testCredential({ ...data, apiKey: `${data.apiKey}x` })).toEqual({
			status: 'Error',
			message: expect.stringMatching(/key/i),
		});
	});

	test('three items are held, the server is killed, and the two approved in the dashboard go on', async () => {
		const deployment = await n8n.deploy(example('review-wait-resolve'), {
			[FIREWALL_CREDENTIAL]: await n8n.createCredential(FIREWALL_CREDENTIAL, data),
		});
		const waiting = await deployment.run(refunds(600, 700, 800));
		await server.stop('SIGKILL');
		await server.start();

		const browser = await launchChromium();
		try {
			const page = await browser.newPage();
			await page.goto(`${server.url}/reviews`);
			await page.getByLabel('Workspace key').fill(data.apiKey);
			await page.getByRole('button', { name: 'Sign in' }).click();
			for (const [index, name] of ['Approve', 'Reject', 'Approve'].entries()) {
				const card = page.locator(`[data-review="${reviewIds(waiting)[index]}"]`);
				await card.getByLabel('Note').fill('Seen in the dashboard');
				await card.getByRole('button', { name }).click();
				await card.waitFor({ state: 'detached' });
			}
		} finally {
			await browser.close();
		}

		const finished = await deployment.finished(waiting.id);
		expect(amounts(finished, 'Pay Refund')).toEqual([600, 800]);
		expect(finished.json('Rejected')).toMatchObject([
			{ amount: 700, _a2aFirewall: { review: { note: 'Seen in the dashboard' } } },
		]);
	});
});
