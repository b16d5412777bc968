import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { PROJECT_ROOT } from '../../scripts/run';
import { Service } from '../../scripts/service';
import { temporaryFolder } from '../support/firewall';
import { startMockModel } from '../support/models';
import { gate } from './support/rig';
import { SDKS } from './support/sdks';

function start(config: object, ...options: string[]) {
	const home = temporaryFolder();
	writeFileSync(join(home, 'proxy.json'), JSON.stringify(config));
	const command = [process.execPath, join(PROJECT_ROOT, 'dist', 'cli.js'), 'proxy', '--home', home];
	return new Service('the proxy', [...command, ...options], { env: {} }).printed(/Base URL/);
}

const urlOf = ({ log }: Service) => /listening on (\S+)/.exec(log)[1];

it('says how it treats keys and in which mode it is, and names a port that is taken', async () => {
	const proxy = await start({}, '--port', '0', '--mode', 'observe');
	try {
		expect(proxy.log).toMatch(/Mode: observe\..*\nKeys: none configured/);
		expect(await (await fetch(`${urlOf(proxy)}/health`)).json()).toMatchObject({ mode: 'observe' });
		await expect(start({}, '--port', new URL(urlOf(proxy)).port)).rejects.toThrow('EADDRINUSE');
	} finally {
		await proxy.stop();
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
	const proxy = await start(config, '--port', '0');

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
