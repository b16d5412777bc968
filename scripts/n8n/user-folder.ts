import {
	cpSync,
	existsSync,
	mkdirSync,
	mkdtempSync,
	renameSync,
	rmSync,
	symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../service';
import { N8nApi } from './api';
import { PACKAGE_NAME } from './community-package';
import { CACHE, installRuntime, N8N_VERSION } from './runtime';
import { startProcess } from './server';

const TEMPLATE = join(CACHE, `template-${N8N_VERSION}`);

/** Installs n8n and keeps a migrated database with an owner, which every later start copies. */
export async function prepareN8n(): Promise<void> {
	installRuntime();
	if (existsSync(TEMPLATE)) return;

	const userFolder = mkdtempSync(`${TEMPLATE}-`);
	const port = await freePort();
	const main = await startProcess('start', { userFolder, port, env: { N8N_DISABLE_UI: 'true' } });
	try {
		await new N8nApi(`http://127.0.0.1:${port}`).createOwner();
		await main.stop();
		if (!existsSync(TEMPLATE)) renameSync(join(userFolder, '.n8n'), TEMPLATE);
	} finally {
		await main.stop();
		rmSync(userFolder, { recursive: true });
	}
}

export function fillUserFolder(userFolder: string): void {
	cpSync(TEMPLATE, join(userFolder, '.n8n'), { recursive: true });
}

export function communityModules(userFolder: string): string {
	return join(userFolder, '.n8n', 'nodes', 'node_modules');
}

export function linkPackage(userFolder: string, packageFolder: string): void {
	mkdirSync(communityModules(userFolder), { recursive: true });
	symlinkSync(packageFolder, join(communityModules(userFolder), PACKAGE_NAME));
}
