import { sql } from 'kysely';
import nacl from 'tweetnacl';
import { hashRecord } from '../../src/firewall/trail/chain';
import { judgeOne, newFirewall } from '../support/firewall';

const prompts = (count) =>
	Array.from({ length: count }, (_, index) => ({ kind: 'prompt', text: `question ${index}` }));

async function withRecords() {
	const firewall = await newFirewall();
	await firewall.judge(prompts(5));
	const run = (statement) => firewall.core.store.write((db) => sql.raw(statement).execute(db));
	return { firewall, run };
}

test.each([
	[
		'an edited decision',
		"update trail set decision = 'block' where seq = 3",
		/Record 3 was edited/,
	],
	['an edited detail', "update trail set detail = '{}' where seq = 5", /Record 5 was edited/],
	['a removed record', 'delete from trail where seq = 2', /Record 2 is missing/],
	['a removed first record', 'delete from trail where seq = 1', /Record 1 is missing/],
	['a removed end', 'delete from trail where seq > 3', /cut off/],
	[
		'an added record',
		'insert into trail select 6, time, type, decision, surface, agent, session, tool, rule, null, detail, hash from trail where seq = 5',
		/not signed/,
	],
	['a head that poses as an archive', 'update state set anchor = head', /altered/],
])('finds %s', async (_, statement, problem) => {
	const { firewall, run } = await withRecords();
	await run(statement);
	expect(await firewall.trail.verify()).toMatchObject({
		valid: false,
		problem: expect.stringMatching(problem),
	});
});

test('finds reordered records', async () => {
	const { firewall, run } = await withRecords();
	for (const [from, to] of [
		[2, 99],
		[3, 2],
		[99, 3],
	])
		await run(`update trail set seq = ${to} where seq = ${from}`);
	expect((await firewall.trail.verify()).problem).toMatch(/Record 2 was edited or moved/);
});

test('a chain rewritten with new hashes is not laundered by the next signature', async () => {
	const { firewall, run } = await withRecords();
	const [fourth, fifth] = (await run('select * from trail where seq >= 4')).rows;
	const hash = hashRecord(fourth.hash, { ...fifth, decision: 'block' });
	await run(`update trail set decision = 'block', hash = '${hash}' where seq = 5`);
	await run(`update state set head = replace(head, '${fifth.hash}', '${hash}')`);
	expect((await judgeOne(firewall, prompts(1)[0])).decision).toBe('allow');
	expect((await firewall.trail.verify()).problem).toMatch(
		/rewritten at some point before record 6/,
	);
});

test('an end rolled back to an older signed head shows against a later checkpoint', async () => {
	const { firewall, run } = await withRecords();
	const [{ head }] = (await run('select head from state')).rows;
	await firewall.judge(prompts(2));
	const { checkpoint } = await firewall.trail.verify();
	expect((await firewall.trail.verify({ checkpoint })).valid).toBe(true);

	await run('delete from trail where seq > 5');
	await run(`update state set head = '${head}'`);
	expect((await firewall.trail.verify()).valid).toBe(true);
	expect((await firewall.trail.verify({ checkpoint })).problem).toMatch(/cut off/);
	await firewall.judge(prompts(3));
	expect((await firewall.trail.verify({ checkpoint })).problem).toMatch(/cut off and written anew/);
});

test("node:crypto's signatures are the bytes that tweetnacl makes", async () => {
	const { keyring } = (await newFirewall()).core;
	const seed = Buffer.from(keyring.signingKey.export({ format: 'jwk' }).d, 'base64url');
	const { publicKey, secretKey } = nacl.sign.keyPair.fromSeed(Uint8Array.from(seed));
	expect(keyring.publicKey).toBe(Buffer.from(publicKey).toString('hex'));
	expect(keyring.sign('é')).toBe(
		Buffer.from(nacl.sign.detached(Uint8Array.from(Buffer.from('é')), secretKey)).toString('hex'),
	);
});

test('an id is recorded once, and refused with other content', async () => {
	const firewall = await newFirewall('rules: [{id: hold, when: "true", action: review}]');
	const event = { kind: 'tool_call', tool: 'pay', args: { amount: 1 }, id: 'task-1' };
	const [first, twin] = await firewall.judge([event, event]);
	expect(twin).toMatchObject({ decision: 'review', reviewId: first.reviewId, replayed: true });
	expect(await firewall.reviews.list()).toHaveLength(1);
	expect((await judgeOne(firewall, { ...event, args: { amount: 2 } })).error.code).toBe('conflict');
	await firewall.agents.setSuspended('x', true, 'test');
	expect((await judgeOne(firewall, event)).replayed).toBe(true);
	expect(await firewall.trail.list({ task: 'task-1' })).toHaveLength(1);
});

test('a call that passed leaves no argument values in the trail, and a blocked one shows its command', async () => {
	const firewall = await newFirewall();
	const shell = (command) => ({ kind: 'tool_call', tool: 'Bash', args: { command } });
	await firewall.judge([shell('grep quokka notes.txt'), shell('git push --force origin main')]);
	expect((await firewall.trail.list()).map(({ detail }) => detail.summary)).toEqual([
		'git push --force origin main',
		'grep',
	]);
});
