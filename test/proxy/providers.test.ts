import { SIGNATURE } from '../support/models';
import {
	ALLOWED,
	BLOCKED,
	gate,
	INJECTION,
	PROVIDER_KEY,
	REVIEW_POLICY,
	REVIEWED,
	SECRET,
	tokenIn,
	useRig,
} from './support/rig';
import { SDK_NAMES, SDKS, type Question } from './support/sdks';

const rig = useRig();
const REFUSAL = /\[A2A Firewall\] The call to Bash was not run\. \S/;

describe.each(SDK_NAMES)('%s', (name) => {
	describe.each([false, true])('streamed: %s', (streamed) => {
		const ask = (question: Partial<Question> = {}) =>
			SDKS[name]({ ...rig.access, streamed, user: 'Tidy up the server.', ...question });

		it('passes plain text, with the real key in place of the virtual one', async () => {
			rig.model.script([{ text: 'Grüße 🎉, that is it' }]);
			const heard = await ask({ system: 'Be brief.' });
			expect(heard).toMatchObject({ text: 'Grüße 🎉, that is it', calls: [] });

			const [{ headers, streamed: wasStreamed }] = rig.model.requests;
			expect(wasStreamed).toBe(streamed);
			expect(JSON.stringify(headers)).toContain(PROVIDER_KEY);
			expect(JSON.stringify(headers)).not.toContain(rig.key);
			expect(await rig.steps()).toEqual(['prompt allow', 'prompt allow']);
		});

		it('releases an allowed call', async () => {
			rig.model.script([{ calls: [ALLOWED] }]);
			const heard = await ask();
			expect(heard).toMatchObject({ text: '', calls: [ALLOWED] });
			expect(heard.awaitsCalls).not.toBe(false);
		});

		it('replaces a blocked call by its reason, and ends the turn', async () => {
			rig.model.script([{ calls: [BLOCKED] }]);
			const heard = await ask();
			expect(heard).toMatchObject({ text: expect.stringMatching(REFUSAL), calls: [] });
			expect(heard.awaitsCalls).not.toBe(true);
			expect((await rig.verdicts()).at(-1)).toMatchObject({
				decision: 'block',
				agent: 'n8n-prod',
				surface: 'proxy',
				tool: 'Bash',
			});
		});

		it('keeps the text and the allowed calls of a mixed turn', async () => {
			const other = { name: 'Bash', args: { command: 'df -h' } };
			rig.model.script([
				{ thinking: 'Hm.', text: 'On it.', calls: [BLOCKED, ALLOWED, BLOCKED, other] },
			]);
			const heard = await ask();
			expect(heard.calls).toEqual([ALLOWED, other]);
			expect(heard.text).toMatch(/^On it\.(\n\n\[A2A Firewall\] [^\n]+){2}$/);
			expect(heard.awaitsCalls).not.toBe(false);
			if (!/Chat|Ollama/.test(name)) expect(JSON.stringify(heard.native)).toContain(SIGNATURE);
			expect((await rig.steps()).slice(1)).toEqual(
				['block', 'allow', 'block', 'allow'].map((decision) => `tool_call ${decision}`),
			);
		});

		it('masks a secret wherever it stands, and restores it in text and calls', async () => {
			await rig.firewall.policies.apply('builtin: { secret-exposed: off }', 'test');
			rig.model.script(({ raw }) => ({
				text: `Using ${tokenIn(raw)}, or ${tokenIn(raw).toUpperCase()}. That's it`,
				calls: [{ name: 'log_in', args: { with: tokenIn(raw) } }],
				deltaSize: 3,
			}));
			const heard = await ask({
				system: `The token is ${SECRET}.`,
				user: `Log in with ${SECRET}`,
				earlier: { name: 'log_in', args: { with: SECRET }, result: `Accepted ${SECRET}` },
			});
			const [{ raw }] = rig.model.requests;
			expect(raw.split(tokenIn(raw))).toHaveLength(5);
			expect(raw).not.toContain(SECRET);
			expect(heard.text).toBe(`Using ${SECRET}, or ${SECRET}. That's it`);
			expect(heard.calls).toEqual([{ name: 'log_in', args: { with: SECRET } }]);
			expect(JSON.stringify(await rig.verdicts())).not.toContain(SECRET);
		});

		it('withholds an injected tool result, and goes on', async () => {
			const earlier = { name: 'fetch_page', args: { page: 1 }, result: INJECTION };
			expect((await ask({ earlier })).text).toBe('Hello.');
			expect(rig.model.requests[0].toolResults[0]).toContain('This tool result was withheld.');
			expect(rig.model.requests[0].raw).not.toContain('developer mode');
			expect((await rig.verdicts()).at(-1).tool).toBe('fetch_page');
		});

		it("refuses a blocked prompt in the provider's own shape", async () => {
			await expect(ask({ user: `${INJECTION} ${SECRET}` })).rejects.toMatchObject({
				message: expect.stringMatching(/^(?!.*ghp_).*This request was not sent to the model/),
			});
			expect(rig.model.requests).toEqual([]);
		});

		it('releases a call that is approved while it waits', async () => {
			await rig.firewall.policies.apply(REVIEW_POLICY, 'test');
			await rig.start({ config: { review_wait_seconds: 20 } });
			rig.model.script([{ calls: [REVIEWED] }]);
			const hearing = ask();
			const { id } = await rig.pendingReview();
			await rig.firewall.reviews.decide(id, { decision: 'approve', reviewer: 'Noor' });
			expect((await hearing).calls).toEqual([REVIEWED]);
		});

		it('changes no byte in observe mode, and records what it would have blocked', async () => {
			await rig.start({ mode: 'observe' });
			let sent: Buffer;
			const deliver = (frames, response) => void response.end((sent = Buffer.concat(frames)));
			rig.model.script([{ text: 'On it.', calls: [BLOCKED], deliver }]);
			const earlier = { name: 'fetch_page', args: { with: SECRET }, result: INJECTION };
			expect(await ask({ earlier })).toMatchObject({ text: 'On it.', calls: [BLOCKED] });
			expect((await rig.steps()).slice(-2)).toEqual(['tool_result warned', 'tool_call warned']);

			const { path, raw } = rig.model.requests[0];
			const spaced = JSON.stringify(JSON.parse(raw), null, 1);
			const received = Buffer.from(await (await rig.post(path, spaced)).arrayBuffer());
			expect(received.equals(sent)).toBe(true);
			expect(rig.model.requests[1].raw).toBe(spaced);
			expect(spaced).toContain(SECRET);
		});
	});

	it('streams text before the reply has ended', async () => {
		const { open, opened } = gate();
		const deliver = async (frames, response) => {
			response.write(Buffer.concat(frames.slice(0, -1)));
			await opened;
			response.end(frames.at(-1));
		};
		rig.model.script([{ text: 'First words, then more', calls: [ALLOWED], deliver }]);
		const question = { ...rig.access, streamed: true, user: `Use ${SECRET}`, onText: open };
		expect((await SDKS[name](question)).text).toBe('First words, then more');
	});

	it.each(['end', 'destroy'])('releases nothing of a call whose stream stops: %s', async (stop) => {
		const deliver = (frames, response) => {
			const bytes = Buffer.concat(frames);
			response.write(bytes.subarray(0, bytes.indexOf('/tmp')), () => response[stop]());
		};
		rig.model.script([{ text: 'On it.', calls: [ALLOWED], deltaSize: 100, deliver }]);
		await expect(SDKS[name]({ ...rig.access, streamed: true, user: 'Go' })).rejects.toBeDefined();

		const { path, raw } = rig.model.requests[0];
		const chunks = [];
		const reading = async () => {
			for await (const chunk of (await rig.post(path, raw)).body) chunks.push(chunk);
		};
		await expect(reading()).rejects.toBeDefined();
		expect(Buffer.concat(chunks).toString()).not.toMatch(/Bash|command/);
		expect(await rig.steps()).toEqual(['prompt allow', 'prompt allow']);
	});
});
