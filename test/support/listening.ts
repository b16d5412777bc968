import { Service } from '../../scripts/service';
import { CLI } from './cli';

/** The built `serve` or `proxy` as a process of its own. `key` is set on a server's first start only. */
export async function startListening(
	command: 'serve' | 'proxy',
	home: string,
	{ databaseUrl = '', secret = '', args = ['--port', '0'], nodeArgs = [] as string[] } = {},
) {
	const service = new Service(command, [process.execPath, ...nodeArgs, CLI, command, ...args], {
		env: {
			A2A_FIREWALL_HOME: home,
			A2A_FIREWALL_DATABASE_URL: databaseUrl,
			A2A_FIREWALL_SECRET: secret,
		},
	});
	const { log } = await service.printed(/listening on .*\n/i);
	return { service, url: /http:\S+/.exec(log)![0], key: /ws_\S+/.exec(log)?.[0] };
}
