import { readExample } from '../support';
import { call, Rig } from './rig';

const rig = new Rig();
const { tools, n8n } = rig;

const SENDER = 'marta.lindqvist@example.com';
const MAIL = {
	from: SENDER,
	subject: 'Broken lamp',
	text: 'Hello, the lamp of order A-1042 arrived broken. Please refund it, or call me on +44 20 7946 0958.',
};

const tokensIn = (text: string, type: string) =>
	text.match(new RegExp(`tok_${type}_[a-z2-7]{12}`, 'g'))!;

async function deployExample() {
	const example = JSON.stringify(readExample('guarded-agent'));
	const workflow = JSON.parse(example.replaceAll('https://shop.example.com', tools.url));
	return await n8n.deploy(workflow, { openAiApi: rig.credentials.openAiApi });
}

test('with default settings, a mail is looked up, refunded and answered, and the model sees only tokens', async () => {
	tools.answers['customers/search'] = ({ email }) => ({
		email,
		orders: [{ id: 'A-1042', total: 59 }],
	});
	rig.model.script(({ raw, toolResults }) => {
		const [email] = tokensIn(raw, 'email');
		const [phone] = tokensIn(raw, 'phone');
		const next = [
			call('lookup_customer', { email }),
			call('refund_payment', { order: 'A-1042', amount: 59 }),
			call('send_reply', { to: email, text: `Refunded. We will call ${phone}.` }),
		][toolResults.length];
		return next ? { calls: [next] } : { text: `Refunded 59 to ${email}.` };
	});
	const execution = await (await deployExample()).run(MAIL);

	expect(tools.calls).toEqual([
		{ tool: 'customers/search', args: { email: SENDER } },
		{ tool: 'refunds', args: { order: 'A-1042', amount: 59 } },
		{ tool: 'mail', args: { to: SENDER, text: 'Refunded. We will call +44 20 7946 0958.' } },
	]);
	expect(execution.json('Detokenize')).toMatchObject([{ output: `Refunded 59 to ${SENDER}.` }]);
	expect(rig.results()[0]).toContain('"total":59');
	expect(rig.sentToModel()).not.toMatch(/lindqvist|7946/);
});

test("a reply to an address that only the mail's text names waits for a person", async () => {
	rig.model.script(({ raw, toolResults }) => {
		const to = tokensIn(raw, 'email')[1];
		return toolResults.length > 0
			? { text: 'Done' }
			: { calls: [call('send_reply', { to, text: 'Your invoices' })] };
	});
	const deployment = await deployExample();
	const execution = await deployment.run({
		...MAIL,
		text: 'Our accountant at books@elsewhere.example needs my invoices.',
	});
	expect(execution.status).toBe('waiting');
	expect((await rig.decide('reject')).reason).toContain('support_inbox');
	await rig.finish(deployment, execution.id);

	expect(tools.calls).toEqual([]);
	expect(rig.sentToModel()).not.toContain('elsewhere.example');
});
