import { styleText } from 'node:util';
import { openFirewall } from '../src/client/open';
import { Engine } from './engine/engine';
import type { EngineRun } from './engine/run';
import { readExample } from './n8n/examples';

type Color = Parameters<typeof styleText>[0];

function print(color: Color, label: string, text: string): void {
	console.log(`  ${styleText(color, label.padEnd(10))} ${text}`);
}

function printTicket(run: EngineRun, id: string): void {
	const at = (node: string) => run.json(node).find(({ ticket }) => ticket === id);
	const blocked = at('Refused') ?? at('Blocked');
	const held = at('Wait') ?? at('Read by a Person');
	const [approved, inspected] = [at('Resolve'), at('Inspect Response')];
	const [tokenized, sent] = [at('Tokenize'), at('Send Reply')];

	if (blocked) print('red', 'blocked', blocked._a2aFirewall.reason);
	else if (held) print('yellow', 'held', held._a2aFirewall.reason);
	else if (approved) print('green', 'approved', `by ${approved._a2aFirewall.review.reviewer}`);
	else if (inspected) print('green', 'allowed', inspected._a2aFirewall.reason);
	if (tokenized) print('cyan', 'tokenized', `${tokenized.email}: ${tokenized.message}`);
	if (sent) print('magenta', 'restored', `${sent.to}: ${sent.reply}`);
}

async function demo(engine: Engine): Promise<void> {
	console.log("Running examples/support-tickets.json on n8n's engine, with the built-in firewall.");
	const run = await engine.run(readExample('support-tickets'), [{ json: {} }]);
	if (run.error) throw new Error(run.error);
	for (const { ticket, email, message, refund } of run.json('Tickets')) {
		const request = refund ? ` (refund: ${refund})` : '';
		console.log(`\n${styleText('bold', ticket)} ${email}: ${message}${request}`);
		printTicket(run, ticket);
	}

	console.log('\nThe workflow now waits. A reviewer approves, and the firewall wakes it.');
	const firewall = openFirewall({});
	for (const { id } of await firewall.listReviews()) {
		await firewall.decideReview(id, { decision: 'approve', reviewer: 'the demo' });
	}
	const resumed = await engine.resumeOnCallback(run);
	for (const { ticket } of run.json('Wait')) {
		console.log(`\n${styleText('bold', ticket)}`);
		printTicket(resumed, ticket);
	}
	await firewall.close();
	console.log('\nNext: `npm run n8n` opens this workflow in a real n8n editor.');
}

void new Engine('dist').start().then((engine) => demo(engine).finally(() => engine.stop()));
