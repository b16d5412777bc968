import { openFirewall } from '../../src/client/open';
import { Firewall } from '../../src/firewall/firewall';
import { startServer } from '../../src/server/server';
import { temporaryFolder } from './firewall';

const running = [];

afterAll(async () => {
	for (const server of running) await server.close();
});

/** A firewall server in this process, with a workspace key. It is closed when the test file ends. */
export async function newServer({ policy = '', rateLimit = 600_000, port = 0, ...store } = {}) {
	const firewall = await Firewall.open({
		home: temporaryFolder(),
		settingsMaxAgeMs: 500,
		...store,
	});
	if (policy) await firewall.policies.apply(policy, 'test');
	const faults = [];
	const onFault = (error) => faults.push(error);
	const { url, close } = await startServer(firewall, {
		host: '127.0.0.1',
		port,
		rateLimit,
		onFault,
	});
	firewall.startBackgroundWork();
	running.push({ close: () => close().then(() => firewall.close()) });

	const newKey = async (role, name) => (await firewall.keys.create(role, name, 'test')).key;
	const key = await newKey('workspace', 'tests');
	return {
		firewall,
		url,
		key,
		faults,
		newKey,
		client: (options = {}) => openFirewall({ url, apiKey: key, ...options }),
		/** A POST if there is a body. */
		async call(path, body?, { apiKey = key, headers = {} } = {}) {
			const response = await fetch(url + path, {
				method: body === undefined ? 'GET' : 'POST',
				headers: { ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...headers },
				body: typeof body === 'string' ? body : JSON.stringify(body),
			});
			const text = await response.text();
			return { status: response.status, headers: response.headers, text, body: JSON.parse(text) };
		},
	};
}
