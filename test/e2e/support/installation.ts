import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAsCommunityPackage, packTarball } from '../../../scripts/n8n/community-package';
import { prepareN8n } from '../../../scripts/n8n/user-folder';

interface Installation {
	tarball: string;
	packageFolder: string;
}

// Jest's test files learn about the installation through the environment.
const VARIABLE = 'A2A_E2E_INSTALLATION';

/** Packs and installs the checkout once for this run, away from its `node_modules`. */
export default async function install(): Promise<void> {
	if (process.env[VARIABLE]) return;
	await prepareN8n();
	const folder = mkdtempSync(join(tmpdir(), 'a2a-e2e-'));
	process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
	const tarball = packTarball(folder);
	const packageFolder = installAsCommunityPackage(tarball, join(folder, 'node_modules'));
	process.env[VARIABLE] = JSON.stringify({ tarball, packageFolder });
}

export function installation(): Installation {
	const described = process.env[VARIABLE];
	if (!described) throw new Error('Run this file with "npm run test:e2e -- FILE".');
	return JSON.parse(described);
}

export function installedCommand(): string {
	return join(installation().packageFolder, 'dist', 'cli.js');
}
