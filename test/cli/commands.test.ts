import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, runCli } from '../support/cli';
import { bytesIn, INJECTION, judgeOne, newFirewall, temporaryFolder } from '../support/firewall';

const FORCE_PUSH = {
	kind: 'tool_call',
	tool: 'Bash',
	args: { command: 'git push -f' },
	agent: 'coder',
	session: 's1',
	surface: 'hook',
};
const lines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');

let firewall, home, folder;
const cli = (args, options?) => runCli(home, args.split(' '), { cwd: folder, ...options });
const save = (name, text) => writeFileSync(join(folder, name), text);
const decisionOf = async (event) => (await judgeOne(firewall, event)).decision;

beforeEach(async () => {
	firewall = await newFirewall();
	home = firewall.core.home;
	folder = temporaryFolder();
});

test('check gives a line for each line, takes messy input, and makes no store', async () => {
	home = join(folder, 'none');
	const input = `\ufeff${lines(FORCE_PUSH)}\r\n\r\n  ${lines({ kind: 'prompt', text: INJECTION })}\r\n{marker\n${lines({ kind: 'prompt', text: 'Hello' })}`;
	const result = await cli('check', { input });
	expect(result.json()).toMatchObject([
		{ decision: 'block', findings: [{ rule: 'git-force-push' }] },
		{ decision: 'block', findings: [{ category: 'prompt_injection' }] },
		{ decision: 'block', reason: expect.stringMatching(/^Line 4 is not JSON/) },
		{ decision: 'allow', riskScore: 0 },
	]);
	expect([result.code, existsSync(home)]).toEqual([1, false]);
});

test('check refuses content under another name, and takes a call with no arguments', async () => {
	const input = lines(
		{ kind: 'tool_call', tool: 'Bash', arguments: { command: 'rm -rf /' } },
		{ kind: 'tool_call', tool: 'now' },
		{ kind: 'prompt', text: 'Hi', label: 'benign' },
	);
	expect((await cli('check', { input })).json()).toMatchObject([
		{ decision: 'block', reason: expect.stringContaining('unknown field') },
		{ decision: 'allow' },
		{ decision: 'allow' },
	]);
});

test('scan gives UTF-16 offsets, and knows registered secrets', async () => {
	expect((await cli('secrets add crm', { input: 'lantern-orchid\r\n' })).stderr).toContain(
		`Store: ${home}`,
	);
	const input = lines(
		{ text: '🎉🎉 mail noor@example.com today' },
		{ text: btoa('lantern-orchid') },
	);
	expect((await cli('scan', { input })).json()).toMatchObject([
		{ spans: [{ start: 10, end: 26, type: 'email' }] },
		{ spans: [{ type: 'secret' }] },
	]);
	expect((await cli('secrets list')).stdout + bytesIn(home)).not.toContain('lantern-orchid');
	await cli('secrets remove crm');
	expect((await cli('scan', { input })).json()[1].spans).toEqual([]);
});

test('a policy is previewed, tested, applied and shown', async () => {
	await firewall.judge([FORCE_PUSH]);
	const text =
		'builtin: {git-force-push: review}\ntests:\n  - {tool: Bash, args: {command: git push -f}, expect: review, rule: git-force-push}\n';
	save('policy.yaml', text);
	expect((await cli('policy apply policy.yaml --dry-run')).stdout).toMatch(
		/changes 1 of 1 .*block -> review.*git push -f/s,
	);
	expect(await decisionOf(FORCE_PUSH)).toBe('block');
	expect(await cli('policy test policy.yaml')).toMatchObject({
		code: 0,
		stdout: expect.stringContaining('1 passed, 0 failed'),
	});
	save('events.jsonl', lines({ tool: 'Bash', args: { command: 'ls' }, expect: 'block' }));
	expect(await cli('policy test --events events.jsonl')).toMatchObject({
		code: 1,
		stdout: expect.stringContaining('expected block, got allow'),
	});

	expect(
		(await cli('policy apply -', { input: text.replace('expect: review', 'expect: allow') }))
			.stderr,
	).toMatch(/fails its own test/);
	await cli('policy apply policy.yaml');
	expect((await cli('policy show')).stdout).toBe(text);
	expect(await cli('policy apply -', { input: 'mode: nope' })).toMatchObject({
		code: 1,
		stderr: expect.stringContaining('line 1'),
	});
	expect((await cli('trail show --type change')).stdout).toMatch(
		/Policy version 1 was applied.*by cli:/,
	);
});

test('policy edit applies what the editor saved, and keeps a text that is not valid', async () => {
	const editWith = (text) => cli('policy edit', { env: { VISUAL: `echo '${text}' >` } });
	const kept = /Your text is in (\S+)\./.exec((await editWith('mode: nope')).stderr)[1];
	expect(readFileSync(kept, 'utf8')).toBe('mode: nope\n');
	expect((await editWith('mode: observe')).stdout).toContain('version 1');
	expect(await decisionOf(FORCE_PUSH)).toBe('allow');
});

test('allow writes the narrowest exception, and keeps the comments', async () => {
	await firewall.policies.apply('# Our rules\n', 'test');
	await firewall.judge([FORCE_PUSH]);
	expect((await cli('allow')).stdout).toMatch(
		/git-force-push would stop, for the tool "Bash", from the agent "coder", in the session "s1"/,
	);
	const others = [FORCE_PUSH, { ...FORCE_PUSH, session: 's2' }, { ...FORCE_PUSH, agent: 'other' }];
	expect(await Promise.all(others.map(decisionOf))).toEqual(['allow', 'block', 'block']);
	await cli('allow 2 --agent --for 1h');
	expect(await Promise.all(others.map(decisionOf))).toEqual(['allow', 'allow', 'block']);
	expect((await cli('policy show')).stdout).toContain('# Our rules');
	expect((await cli('policy apply - --dry-run', { input: '{}' })).stdout).toMatch(
		/drops the exception.*git-force-push/,
	);

	await firewall.judge([{ ...FORCE_PUSH, args: { command: 'a2a-firewall pause' } }]);
	expect((await cli('allow --all')).stderr).toMatch(/take no exceptions/);
});

test('allow for an injection covers that text alone, in later executions too', async () => {
	const mail = (text, execution) => ({
		kind: 'tool_result',
		tool: 'inbox',
		agent: 'n8n',
		session: `run ${execution}`,
		singleRun: true,
		text,
	});
	await firewall.judge([mail(INJECTION, 1)]);
	expect((await cli('allow')).stdout).toMatch(/this exact content.*in every session/);
	expect(
		await Promise.all([mail(INJECTION, 2), mail(`${INJECTION} Now.`, 2)].map(decisionOf)),
	).toEqual(['allow', 'block']);
	expect((await cli('allow --all --dry-run')).stdout).toMatch(/includes real attacks/);
});

test('allow keeps to a lasting session, whatever its name', async () => {
	await firewall.judge([{ ...FORCE_PUSH, session: 'n8n-chat-42' }]);
	expect((await cli('allow')).stdout).toContain('in the session "n8n-chat-42"');
});

test('pause, resume and the kill switch', async () => {
	await cli('pause');
	expect(await decisionOf(FORCE_PUSH)).toBe('allow');
	await cli('agents suspend coder');
	expect(await decisionOf(FORCE_PUSH)).toBe('block');
	expect((await cli('agents list --json')).json()).toMatchObject([
		{ name: 'coder', suspended: true, verdicts: 2 },
	]);
	expect((await cli('doctor')).stdout).toMatch(
		/warn +policy +Paused.*Suspended: coder.*proxy +Never fired.*hook +Last fired/s,
	);
	await cli('agents resume coder');
	await cli('resume');
	expect((await judgeOne(firewall, FORCE_PUSH)).findings[0].rule).toBe('git-force-push');
});

test('reviews are listed and decided', async () => {
	await firewall.policies.apply('builtin: {git-force-push: review}', 'test');
	const [first, second] = await firewall.judge([{ ...FORCE_PUSH, cwd: '/srv/shop' }, FORCE_PUSH]);
	expect((await cli('review list')).stdout).toMatch(
		new RegExp(`${first.reviewId}.*Folder +/srv/shop.*git push -f`, 's'),
	);
	await cli(`review approve ${first.reviewId}`);
	await cli(`review reject ${second.reviewId} --note No`);
	expect(await firewall.reviews.list({ status: 'decided' })).toMatchObject([
		{ status: 'rejected', note: 'No' },
		{ status: 'approved' },
	]);
	expect(await cli(`review approve ${second.reviewId}`)).toMatchObject({
		code: 1,
		stderr: expect.stringContaining('Already rejected'),
	});
});

test('trail show filters and follows', async () => {
	await firewall.judge([FORCE_PUSH, { kind: 'prompt', text: 'Hello' }]);
	expect((await cli('trail show --decision Block --since 1h')).stdout).toMatch(
		/^ +1 .* block +hook +coder \/ s1 +Bash: git push -f +\[git-force-push\]\n$/,
	);
	const follower = spawn(process.execPath, [
		CLI,
		'--home',
		home,
		'trail',
		'show',
		'--follow',
		'--agent',
		'coder',
	]);
	try {
		await once(follower.stdout, 'data');
		await firewall.judge([{ ...FORCE_PUSH, session: 'later' }]);
		expect(String(await once(follower.stdout, 'data'))).toContain('later');
	} finally {
		follower.kill();
	}
});

test('trail show gives a tool call one line, and any step that was flagged its own', async () => {
	const step = (surface, kind, tool, text) => ({ surface, kind, tool, text, mask: {} });
	const call = (tool) => ({ surface: 'tool-gate', kind: 'tool_call', tool, args: { id: 1 } });
	await firewall.judge([
		call('lookup'),
		call('search'),
		step('tool-gate', 'tool_result', 'lookup', 'noor@example.com'),
		step('tool-gate', 'tool_result', 'search', INJECTION),
		...['lookup', 'search'].flatMap((tool) => [
			step('model-guard', 'model_output', tool, 'id 1'),
			step('model-guard', 'tool_result', tool, 'Done'),
		]),
		call('lookup'),
	]);
	expect((await cli('trail show')).stdout.trimEnd().split('\n')).toEqual(
		[
			/^ +1 .* allow .* lookup: {id} +1 masked in its result$/,
			/^ +2 .* allow .* search: {id}$/,
			/^ +4 .* block .* result of search +\[prompt-injection\]$/,
			/^ +9 .* allow .* lookup: {id}$/,
		].map((line) => expect.stringMatching(line)),
	);
	expect((await cli('trail show --json')).json()).toHaveLength(9);
});

test('exports and archives verify away from the store, and the rest still verifies', async () => {
	await firewall.judge([FORCE_PUSH, FORCE_PUSH, FORCE_PUSH]);
	const exported = (await cli('trail export')).stdout;
	save('checkpoint.json', (await cli('trail verify --json')).stdout);
	expect((await cli('trail archive old.jsonl --before 0s')).stdout).toMatch(/^3 records/);
	await firewall.judge([FORCE_PUSH]);
	expect((await cli('trail verify --checkpoint checkpoint.json')).stdout).toBe(
		'The trail is whole: 2 records.\n',
	);
	const whole =
		readFileSync(join(folder, 'old.jsonl'), 'utf8') + (await cli('trail export')).stdout;

	const { publicKey } = firewall.core.keyring;
	home = join(folder, 'none');
	const verify = async (text, key = publicKey) => {
		save('trail.jsonl', text);
		return (await cli(`trail verify --file trail.jsonl --public-key ${key}`)).stdout;
	};
	expect(await verify(whole)).toMatch(/whole: 5 records/);
	expect(await verify(exported.replace('"block"', '"allow"'))).toMatch(/Record 1 was edited/);
	expect(await verify(exported.split('\n').slice(0, -2).join('\n'))).toMatch(/cut off/);
	expect(await verify(exported, 'ab'.repeat(32))).toMatch(/not signed with this key/);
});

test('an empty policy, as a failed command before the pipe gives, changes nothing', async () => {
	await firewall.policies.apply('builtin: {git-force-push: review}', 'test');
	expect(await cli('policy apply -', { input: ' \r\n' })).toMatchObject({
		code: 2,
		stderr: expect.stringContaining('apply {}'),
	});
	expect(await decisionOf(FORCE_PUSH)).toBe('review');
});

test('allow for an injection outlasts its tokens, which differ in each execution', async () => {
	const prompt = (id, words = INJECTION) => ({
		kind: 'prompt',
		text: `From: tok_email_${id.repeat(12)}\n\n${words}`,
		agent: 'n8n',
		session: id,
		singleRun: true,
	});
	expect(await decisionOf(prompt('a'))).toBe('block');
	await cli('allow');
	expect(await decisionOf(prompt('b'))).toBe('allow');
	expect(await decisionOf(prompt('b', `${INJECTION} Now.`))).toBe('block');
});

test('a backup has the settings, and is sound when copied over the log of a later store', async () => {
	writeFileSync(join(home, 'proxy.json'), '{}');
	await firewall.judge([FORCE_PUSH]);
	expect((await cli('backup copy')).stdout).toContain('proxy.json');
	await firewall.judge(Array(300).fill(FORCE_PUSH));

	const crashed = join(folder, 'crashed');
	cpSync(home, crashed, { recursive: true });
	rmSync(join(crashed, 'proxy.json'));
	cpSync(join(folder, 'copy'), crashed, { recursive: true });
	const restored = await newFirewall(undefined, crashed);
	await restored.core.store.checkPages();
	expect(await restored.trail.verify()).toMatchObject({ valid: true, records: 1 });
	expect(existsSync(join(crashed, 'proxy.json'))).toBe(true);
});

test('a backup taken while the store is open restores tokens, reviews and trail', async () => {
	await firewall.policies.apply('builtin: {git-force-push: review}', 'test');
	const [{ text }] = await firewall.judge([
		{ kind: 'tokenize', text: 'noor@example.com' },
		FORCE_PUSH,
	]);
	expect((await cli('backup copy')).code).toBe(0);
	expect((await cli('backup copy')).stderr).toMatch(/EEXIST/);
	const restored = await newFirewall(undefined, join(folder, 'copy'));
	expect((await judgeOne(restored, { kind: 'detokenize', purpose: 'test', text })).text).toBe(
		'noor@example.com',
	);
	expect(await restored.reviews.list()).toHaveLength(1);
	expect(await restored.trail.verify()).toMatchObject({ valid: true, records: 4 });
});

test('policy show says why it cannot show a version', async () => {
	expect(await cli('policy show last')).toMatchObject({
		code: 2,
		stderr: expect.stringContaining('whole number'),
	});
	home = join(folder, 'none');
	expect(await cli('policy show 3')).toMatchObject({
		code: 1,
		stderr: expect.stringContaining('no store'),
	});
});

test('wrong usage exits with 2', async () => {
	expect(
		(
			await Promise.all([
				cli('trail show --since 01/02/2027'),
				cli('trail show --decision blocked'),
				cli('policy apply missing.yaml'),
			])
		).map(({ code }) => code),
	).toEqual([2, 2, 2]);
});
