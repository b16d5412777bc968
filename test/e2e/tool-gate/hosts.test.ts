import { node, until, workflow, type Link } from '../support';
import { aiNode } from '../support/agent';
import { startMailbox } from '../support/mailbox';
import { AGENT_2, AGENT_3, call, EMAIL, gate, Rig, tokenize } from './rig';

const rig = new Rig();
const { tools, n8n } = rig;

test.each([AGENT_3, AGENT_2])(
	'a streaming Agent %d is gated, and its steps hold only tokens',
	async (version) => {
		tools.answers.lookup = ({ email }) => ({ email });
		rig.scriptWithToken((email) => [
			call('lookup', { email }),
			call('run_command', { command: 'rm -rf /' }),
		]);
		const streaming = rig.workflow({ version, before: [tokenize()] });
		const named = (name: string) => streaming.nodes.find((each) => each.name === name)!;
		named('Webhook').parameters.responseMode = 'streaming';
		named('Agent').parameters.options = { returnIntermediateSteps: true };
		const execution = await rig.run(await n8n.deploy(streaming, rig.credentials), [
			{ task: `Find ${EMAIL}` },
		]);

		expect(rig.model.requests[0].streamed).toBe(true);
		expect(tools.calls).toEqual([{ tool: 'lookup', args: { email: EMAIL } }]);
		const [{ intermediateSteps }] = execution.json('Agent');
		expect(JSON.stringify(intermediateSteps)).toMatch(/observation[^}]*tok_email_/);
		expect(JSON.stringify(intermediateSteps) + rig.sentToModel()).not.toContain(EMAIL);
	},
);

test('a sub-workflow that waits hands the model its result, and nothing of the item', async () => {
	const { id } = await n8n.deploy(
		workflow([
			node('Start', 'executeWorkflowTrigger', 1.1, { inputSource: 'passthrough' }),
			node('Tell', 'httpRequest', 4.3, {
				method: 'POST',
				url: `${tools.url}/asked`,
				sendBody: true,
				bodyParameters: { parameters: [{ name: 'url', value: '={{ $execution.resumeUrl }}' }] },
			}),
			node('Wait', 'wait', 1.1, { resume: 'webhook' }),
			node('Answer', 'set', 3.4, { mode: 'raw', jsonOutput: '{"answer": 42}' }),
		]),
	);
	const ask = aiNode('ask', 'toolWorkflow', 2.2, {
		description: 'Asks',
		workflowId: { __rl: true, mode: 'id', value: id },
	});
	rig.script([call('ask', { input: 'What is it?' }), call('lookup', { email: EMAIL })]);
	const deployment = await rig.deploy({
		version: AGENT_3,
		tools: [ask, rig.tool('lookup', { email: 'string' })],
	});
	const started = await rig.start(deployment);
	await deployment.settled(started, ['waiting']);
	await fetch(tools.calls[0].args.url);
	await rig.finish(deployment, started);

	expect(rig.results()).toEqual(['[{"answer":42}]', '[{"done":"lookup"}]']);
});

test("n8n's own human review node is refused behind the gate, with the way out", async () => {
	const review = aiNode('Ask a Person', 'chatHitlTool', 1.2, {
		operation: 'sendAndWait',
		message: 'May I?',
	});
	const extra = {
		nodes: [rig.tool('lookup', { email: 'string' })],
		links: [['lookup', review.name, 'ai_tool'] as Link],
	};
	rig.script([call('lookup', { email: EMAIL })]);
	const deployment = await rig.deploy({ version: AGENT_3, tools: [review], extra });
	const { error } = await deployment.finished(await rig.start(deployment));

	expect(JSON.stringify(error)).toMatch(/cannot stand behind a Tool Gate/);
	expect(tools.calls).toEqual([]);
});

test("n8n's own human review node works between the agent and the gate", async () => {
	const mailbox = await startMailbox();
	const smtp = await n8n.createCredential('smtp', {
		host: '127.0.0.1',
		port: mailbox.port,
		secure: false,
		disableStartTls: true,
	});
	const parameters = {
		operation: 'sendAndWait',
		fromEmail: 'n8n@example.com',
		toEmail: 'boss@example.com',
		subject: 'May I?',
		message: 'May I?',
	};
	const review = node('Ask', 'emailSendHitlTool', 2.1, parameters, { credentials: { smtp } });
	const extra = { nodes: [review], links: [['Ask', 'Agent', 'ai_tool'] as Link] };
	const reviewed = rig.workflow({ version: AGENT_3, before: [tokenize()], extra });
	reviewed.connections.Gate.ai_tool[0]![0].node = 'Ask';
	tools.answers.lookup = ({ email }) => ({ email });
	rig.scriptWithToken((email) => call('lookup', { toolParameters: { email }, hitlParameters: {} }));

	const deployment = await n8n.deploy(reviewed, rig.credentials);
	const id = await rig.start(deployment, [{ task: `Find ${EMAIL}` }]);
	const mail = await until('the mail', () => mailbox.mails[0]).finally(mailbox.close);
	await deployment.settled(id, ['waiting']);
	const approval = /href="(http:\/\/127[^"]*approved=true[^"]*)"/
		.exec(mail)![1]
		.replaceAll('&amp;', '&');
	await fetch(approval, {
		headers: {
			'user-agent': 'Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0',
		},
	});
	await rig.finish(deployment, id);

	expect(tools.calls).toEqual([{ tool: 'lookup', args: { email: EMAIL } }]);
	expect(rig.results()[0]).toContain('tok_email_');
});

test("the gate also stands between n8n's MCP Server Trigger and its tools", async () => {
	const trigger = aiNode('MCP Server', 'mcpTrigger', 2, { path: 'gated' }, { webhookId: 'gated' });
	const shell = rig.tool('run_command', { command: 'string' });
	const links: Link[] = [
		['Gate', trigger.name, 'ai_tool'],
		[shell.name, 'Gate', 'ai_tool'],
	];
	await n8n.deploy(workflow([trigger, gate(), shell], links), rig.credentials);

	const client = aiNode('Remote', 'mcpClientTool', 1.3, { endpointUrl: `${n8n.url}/mcp/gated` });
	const caller = rig.workflow({ version: AGENT_3, tools: [client] });
	caller.nodes = caller.nodes.filter(({ name }) => name !== 'Gate');
	delete caller.connections.Gate;
	caller.connections.Remote.ai_tool[0]![0].node = 'Agent';
	rig.script(
		[call('Remote_run_command', { command: 'rm -rf /' })],
		[call('Remote_run_command', { command: 'pwd' })],
	);
	await rig.run(await n8n.deploy(caller, rig.credentials));

	expect(rig.results()).toEqual([
		expect.stringContaining('not run'),
		expect.stringContaining('done'),
	]);
	expect(tools.calls).toEqual([{ tool: 'run_command', args: { command: 'pwd' } }]);
});
