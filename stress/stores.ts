import assert from 'node:assert/strict';
import { readFileSync, renameSync, rmSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../scripts/run';
import { until } from '../scripts/service';
import { openFirewall } from '../src';
import { Firewall } from '../src/firewall/firewall';
import { runCli } from '../test/support/cli';
import { Postgres } from '../test/support/postgres';
import type { Rig, Scenario } from './rig';

const PAGE_BYTES = 4096;

export const postgresOutage: Scenario = {
	fault: 'PostgreSQL stopped, then crashed, under load',
	async run(rig) {
		const postgres = new Postgres();
		rig.cleanUps.push(() => postgres.dispose());
		await postgres.start();
		const store = await postgres.newStore();
		const { client, url } = await rig.serve(store);
		for (const [round, signal] of (['SIGINT', 'SIGQUIT'] as const).entries()) {
			const workers = Array.from({ length: 8 }, () => rig.ledger.workUntilFailure(client));
			await until('some load', () => rig.ledger.decisions.size >= (round + 1) * 100);
			await postgres.stop(signal);
			await Promise.all(workers);
			await rig.fails(client, /PostgreSQL is running/);
			await postgres.start();
			await until('the server to recover', async () => !(await rig.ledger.step(client)));
		}
		await rig.readDashboard(url);
		await rig.ledger.assertKept({ home: rig.home, ...store });
		rig.written.push(run('pg_dump', [store.databaseUrl]));
		return `Block, naming PostgreSQL. It recovers by itself, with all ${rig.ledger.verdicts.size} verdicts kept.`;
	},
};

export const fullDisk: Scenario = {
	fault: 'A full disk',
	async run(rig) {
		if (process.platform !== 'linux' || process.getuid?.() !== 0)
			return 'Not run: mounting a small disk takes root on Linux.';
		mkdirSync(rig.home);
		run('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', rig.home]);
		rig.cleanUps.push(() => run('umount', ['--lazy', rig.home]));
		const { client } = await rig.serve();
		await rig.works(client);
		const filler = join(rig.home, 'filler');
		assert.throws(() => writeFileSync(filler, Buffer.alloc(16 * 2 ** 20)), /ENOSPC/);
		await rig.ledger.workUntilFailure(client);
		await rig.fails(client, /disk is full|free space/);
		rmSync(filler);
		await rig.works(client);
		await rig.ledger.assertKept({ home: rig.home });
		return 'Block, naming the disk. It recovers by itself once there is space, with nothing lost.';
	},
};

export const lockedFile: Scenario = {
	fault: 'The SQLite file locked by another process',
	async run(rig) {
		const { client } = await rig.serve();
		await rig.works(client);
		const holder = await Firewall.open({ home: rig.home });
		await holder.core.store.write(() => rig.fails(client, /locked by another process/));
		await holder.close();
		await rig.works(client);
		await rig.ledger.assertKept({ home: rig.home });
		return 'Block, naming the lock. It recovers by itself.';
	},
};

/** Leaves a store with some work in it, which no process has open. */
async function closedStore(rig: Rig): Promise<void> {
	const { client, service } = await rig.serve();
	await rig.works(client, 50);
	await service.stop();
}

export const damagedFile: Scenario = {
	fault: 'A damaged SQLite file',
	async run(rig) {
		await closedStore(rig);
		const [backup, damaged] = [join(rig.folder, 'backup'), join(rig.folder, 'damaged')];
		for (const folder of [backup, damaged])
			assert.equal((await runCli(rig.home, ['backup', folder])).code, 0);
		const file = join(damaged, 'firewall.db');
		writeFileSync(file, readFileSync(file).fill(0x55, 4 * PAGE_BYTES));

		const client = openFirewall({ home: damaged });
		await rig.fails(client, /is damaged\. Restore/);
		assert.match((await runCli(damaged, ['doctor'])).stdout, /^fail .*is damaged/m);
		await client.close();
		await rig.ledger.assertKept({ home: backup });
		return 'Block, naming the damage, as does `doctor`. The backup has everything.';
	},
};

export const wrongSecret: Scenario = {
	fault: 'A lost, then a wrong, master secret',
	async run(rig) {
		await closedStore(rig);
		const [secret, aside] = [join(rig.home, 'secret'), join(rig.folder, 'secret')];
		const client = openFirewall({ home: rig.home });
		renameSync(secret, aside);
		await rig.fails(client, /master secret .* cannot be read/);
		await assert.rejects(rig.serve(), /master secret .* cannot be read/);
		writeFileSync(secret, 'not the secret that this store was made with');
		await rig.fails(client, /master secret .* is not the one/);
		renameSync(aside, secret);
		await rig.works(client);
		await client.close();
		await rig.ledger.assertKept({ home: rig.home });
		return 'Block, naming the secret, and the server does not start. No new one is made; it recovers once the right one is back.';
	},
};
