import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../service';
import { N8nApi, OWNER } from './api';
import { installAsCommunityPackage, PACKAGE_NAME, packTarball } from './community-package';
import { readExamples } from './examples';
import { CACHE } from './runtime';
import { startProcess } from './server';
import { communityModules, fillUserFolder, prepareN8n } from './user-folder';

const userFolder = process.env.A2A_EDITOR_FOLDER ?? join(CACHE, 'editor');

function installCheckout(): void {
	const modules = communityModules(userFolder);
	const tarball = packTarball(userFolder);
	rmSync(join(modules, PACKAGE_NAME), { recursive: true, force: true });
	installAsCommunityPackage(tarball, modules);
	rmSync(tarball);
}

/** Adds the examples that are missing, with an empty credential, which means the built-in firewall. */
async function addExamples(api: N8nApi): Promise<void> {
	const type = 'a2aFirewallApi';
	const credentials = await api.rest<Array<{ type: string }>>('GET', '/credentials');
	const { id, name } =
		credentials.find((each) => each.type === type) ??
		(await api.rest('POST', '/credentials', { name: 'A2A Firewall', type, data: {} }));

	const present = await api.rest<Array<{ name: string }>>('GET', '/workflows');
	for (const example of readExamples()) {
		if (present.some((each) => each.name === example.name)) continue;
		for (const node of example.nodes) {
			if (node.credentials?.[type]) node.credentials[type] = { id, name };
		}
		await api.rest('POST', '/workflows', example);
	}
}

async function main(): Promise<void> {
	await prepareN8n();
	mkdirSync(userFolder, { recursive: true });
	if (!existsSync(join(userFolder, '.n8n'))) fillUserFolder(userFolder);
	installCheckout();

	const port = Number(process.env.N8N_PORT) || (await freePort(5678).catch(() => freePort()));
	const n8n = await startProcess('start', { userFolder, port });
	for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void n8n.stop());
	try {
		const api = new N8nApi(`http://127.0.0.1:${port}`);
		await api.signIn();
		await addExamples(api);
		console.log(`n8n is running with the nodes and examples. Ctrl+C stops it.

  Open      ${api.url}
  Sign in   ${OWNER.email}  ${OWNER.password}
  Data      ${userFolder}
  Commands  N8N_USER_FOLDER="${userFolder}" node dist/cli.js review list`);
	} catch (error) {
		await n8n.stop();
		throw error;
	}
}

main().catch((error: Error) => {
	console.error(error.message);
	process.exitCode = 1;
});
