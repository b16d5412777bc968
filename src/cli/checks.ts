import { statSync } from 'node:fs';
import { configuredServer } from '../client/configured-server';
import { openFirewall } from '../client/open';
import { toFirewallError } from '../common/errors';
import { Firewall } from '../firewall/firewall';
import { secretFileIn } from '../firewall/master-secret';
import { AGENT_NAMES } from '../hook/agents/names';
import { installedIn } from '../hook/settings-file';
import { parsePolicy } from '../policy/parse';
import { hasStore } from './home';
import { SURFACES } from './surfaces';
import { showProgress } from './terminal';
import { showTime } from './times';

export interface Check {
	name: string;
	state: 'ok' | 'warn' | 'fail' | 'info';
	detail: string;
}

type Result = [state: Check['state'], detail: string];

async function check(name: string, run: () => Promise<Result> | Result): Promise<Check> {
	try {
		const [state, detail] = await run();
		return { name, state, detail };
	} catch (error) {
		return { name, state: 'fail', detail: toFirewallError(error).message };
	}
}

export async function* runChecks(home: string): AsyncGenerator<Check> {
	let firewall: Firewall | undefined;
	const store = await check('store', async () => {
		if (!hasStore(home))
			return [
				'info',
				`There is none in ${home} yet. It is made on first use; --home names another folder.`,
			];
		firewall = await Firewall.open({ home });
		await firewall.core.store.checkPages();
		await firewall.core.store.write((db) => db.updateTable('state').set({ id: 1 }).execute());
		return ['ok', `${firewall.core.store.location} can be read and written.`];
	});
	yield store;
	if (firewall && store.state === 'ok') yield* storeChecks(firewall);
	yield await check('server', () => serverCheck(home));
	yield await check('hooks', () => {
		const files = AGENT_NAMES.flatMap((agent) => installedIn(agent, process.cwd()));
		return files.length
			? ['ok', `Installed in ${files.join(', ')}.`]
			: ['info', 'None is installed for this folder or user.'];
	});
	await firewall?.close();
}

async function* storeChecks({
	core,
	policies,
	trail,
	reviews,
	agents,
}: Firewall): AsyncGenerator<Check> {
	yield await check('secret', () => {
		if (process.env.A2A_FIREWALL_SECRET) return ['ok', 'A2A_FIREWALL_SECRET fits this store.'];
		const file = secretFileIn(core.home);
		const othersCanRead = process.platform !== 'win32' && statSync(file).mode & 0o077;
		return othersCanRead
			? ['warn', `Other users can read ${file}. Run "chmod 600" on it.`]
			: ['ok', `${file} fits this store. Keep a copy: nothing opens without it.`];
	});
	yield await check('policy', async () => {
		const { text, version } = await policies.show();
		await parsePolicy(text);
		const { mode, pausedUntil } = await policies.current();
		if (pausedUntil)
			return [
				'warn',
				`Paused until ${showTime(pausedUntil)}, so nothing is stopped. End that with "a2a-firewall resume".`,
			];
		const which = version ? `Version ${version}` : 'The built-in rules';
		return mode === 'observe'
			? ['warn', `${which}, in observe mode: nothing is stopped.`]
			: ['ok', `${which}, in enforce mode.`];
	});
	yield await check('trail', async () => {
		const { problem, records } = await trail.verify({ onProgress: showProgress });
		return problem
			? ['fail', problem]
			: ['ok', `${records} records, signed by ${core.keyring.publicKey}.`];
	});
	yield await check('reviews', async () => {
		const pending = `${await reviews.countPending()} pending.`;
		const problem = await reviews.latestDeliveryProblem();
		return problem
			? ['warn', `${pending} A message was not delivered: ${problem}`]
			: ['ok', pending];
	});
	yield await check('agents', async () => {
		const suspended = (await agents.list())
			.filter((agent) => agent.suspended)
			.map(({ name }) => name);
		return suspended.length
			? ['warn', `Suspended: ${suspended.join(', ')}.`]
			: ['ok', 'None is suspended.'];
	});

	const lastFired = new Map(
		(await trail.tally(['surface'])).map(({ surface, last_time }) => [
			surface || 'library',
			last_time,
		]),
	);
	for (const name of new Set([...SURFACES, ...lastFired.keys()])) {
		yield {
			name,
			state: 'info',
			detail: lastFired.has(name)
				? `Last fired ${showTime(lastFired.get(name)!)}.`
				: 'Never fired.',
		};
	}
}

async function serverCheck(home: string): Promise<Result> {
	const server = configuredServer(home);
	if (!server.url && !server.apiKey)
		return [
			'info',
			'None is configured (A2A_FIREWALL_URL), so hooks and commands use the local store.',
		];
	const [{ error }] = await openFirewall(server).judge([
		{ kind: 'prompt', text: 'Is the firewall there?', surface: 'doctor' },
	]);
	return error
		? ['fail', error.message]
		: ['ok', `${new URL(server.url!).origin} accepts the key and gives verdicts.`];
}
