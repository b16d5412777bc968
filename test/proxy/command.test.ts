import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

import { PROJECT_ROOT, run } from '../../scripts/run';
import { Service } from '../../scripts/service';
import { temporaryFolder } from '../support/firewall';
import { startMockModel } from '../support/models';
import { chat, gate } from './support/rig';
import { SDKS } from './support/sdks';

function start(config: object, options = ['--port', '0'], env = {}) {
	const home = temporaryFolder();
	writeFileSync(join(home, 'proxy.json'), JSON.stringify(config));
	const command = [process.execPath, join(PROJECT_ROOT, 'dist', 'cli.js'), 'proxy', '--home', home];
	return new Service('the proxy', [...command, ...options], { env }).printed(/Base URL/);
}

const urlOf = ({ log }: Service) => /listening on (\S+)/.exec(log)[1];

it('says how it treats keys and in which mode it is, and names a port that is taken', async () => {
	const proxy = await start({}, ['--port', '0', '--mode', 'observe']);
	try {
		expect(proxy.log).toMatch(/Mode: observe\..*\nKeys: none configured/);
		expect(await (await fetch(`${urlOf(proxy)}/health`)).json()).toMatchObject({ mode: 'observe' });
		await expect(start({}, ['--port', new URL(urlOf(proxy)).port])).rejects.toThrow('EADDRINUSE');
	} finally {
		await proxy.stop();
	}
});

it('keeps one connection to an https upstream, and sends nothing to one it cannot trust', async () => {
	const pem = join(temporaryFolder(), 'localhost.pem');
	const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=localhost';
	run('openssl', [...request.split(' '), '-keyout', pem, '-out', pem]);
	const ports: number[] = [];
	const upstream = createServer(
		{ key: readFileSync(pem), cert: readFileSync(pem) },
		({ socket }, response) => response.end('{}', () => ports.push(socket.remotePort)),
	);
	await once(upstream.listen(0, '127.0.0.1'), 'listening');
	const { port } = upstream.address() as AddressInfo;
	const config = { upstreams: { openai: { base_url: `https://localhost:${port}` } } };
	const proxies = [
		await start(config),
		await start(config, undefined, { NODE_EXTRA_CA_CERTS: pem }),
	];
	const [wary, trusting] = proxies.map((proxy) => async () => {
		const init = { method: 'POST', body: JSON.stringify(chat('Hi')) };
		return (await fetch(`${urlOf(proxy)}/v1/chat/completions`, init)).text();
	});
	try {
		expect(await wary()).toContain('SELF_SIGNED_CERT');
		expect([await trusting(), await trusting()]).toEqual(['{}', '{}']);
		expect(ports).toEqual([expect.any(Number), ports[0]]);
	} finally {
		await Promise.all(proxies.map((proxy) => proxy.stop()));
		upstream.close();
	}
});

it('finishes a running reply when told to stop', async () => {
	const [heard, stopping] = [gate(), gate()];
	const deliver = async (frames, response) => {
		response.write(Buffer.concat(frames.slice(0, 2)));
		await stopping.opened;
		response.end(Buffer.concat(frames.slice(2)));
	};
	const model = await startMockModel([{ text: 'Still answering', deliver }]);
	const config = { upstreams: { bedrock: { base_url: model.url } }, keys: { k: { subject: 'a' } } };
	const proxy = await start(config);

	const asking = SDKS.Bedrock({
		url: urlOf(proxy),
		key: 'k',
		streamed: true,
		user: 'Hi',
		onText: heard.open,
	});
	await Promise.race([heard.opened, asking]).finally(() => {
		void proxy.stop();
		setTimeout(stopping.open, 200);
	});
	expect((await asking).text).toBe('Still answering');
	await Promise.all([proxy.stop('SIGKILL'), model.close()]);
});
