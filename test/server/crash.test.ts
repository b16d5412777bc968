import { until } from '../../scripts/service';
import { openFirewall } from '../../src/client/open';
import { temporaryFolder } from '../support/firewall';
import { Ledger } from '../support/ledger';
import { describeWithPostgres, usePostgres } from '../support/postgres';
import { serve } from '../support/serve';

const WORKERS = 8;
const KILLS = 3;

async function losesNothing(store?) {
	const home = temporaryFolder();
	const ledger = new Ledger();
	let apiKey;
	for (let kill = 1; kill <= KILLS; kill++) {
		const { service, url, key } = await serve(home, store);
		apiKey ??= key;
		const client = openFirewall({ url, apiKey });
		const workers = Array.from({ length: WORKERS }, () => ledger.workUntilFailure(client));
		await until('some load', () => ledger.decisions.size >= kill * 60);
		await service.stop('SIGKILL');
		expect(await Promise.all(workers)).toMatchObject(Array(WORKERS).fill({ code: 'unavailable' }));
	}
	await ledger.assertKept({ home, ...store });
}

const TITLE = 'kill -9 under load loses no acknowledged verdict, token or decision';

describe('on SQLite', () => {
	test(TITLE, () => losesNothing());
});

describeWithPostgres('on PostgreSQL', () => {
	const postgres = usePostgres();
	test(TITLE, async () => losesNothing(await postgres.newStore()));
});
