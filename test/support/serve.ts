import { Service } from '../../scripts/service';
import { CLI } from './cli';

const started = [];

afterAll(() => Promise.all(started.map((service) => service.stop('SIGKILL'))));

/** The built `a2a-firewall serve` as a process of its own. `key` is set on a first start only. */
export async function serve(home, { databaseUrl = '', secret = '', args = ['--port', '0'] } = {}) {
	const service = new Service('The server', [process.execPath, CLI, 'serve', ...args], {
		env: {
			A2A_FIREWALL_HOME: home,
			A2A_FIREWALL_DATABASE_URL: databaseUrl,
			A2A_FIREWALL_SECRET: secret,
		},
	});
	started.push(service);
	const { log } = await service.printed(/Listening on .*\n/);
	return { service, url: /http:\S+/.exec(log)[0], key: /ws_\S+/.exec(log)?.[0] };
}
