import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { environmentOutsideCheckout, run } from '../run';

export const N8N_VERSION = '2.41.1';

/** n8n is too large for the checkout, so it is installed here once and shared. */
export const CACHE = process.env.A2A_FIREWALL_CACHE ?? join(homedir(), '.cache', 'a2a-firewall');
const N8N_FOLDER = join(CACHE, `n8n-${N8N_VERSION}`);

export const N8N_MODULES = join(N8N_FOLDER, 'node_modules');
export const N8N_BIN = join(N8N_MODULES, 'n8n', 'bin', 'n8n');

export function installRuntime(): void {
	// The addon is made last, so an interrupted install is taken up again.
	if (existsSync(join(N8N_MODULES, 'sqlite3/build/Release/node_sqlite3.node'))) return;
	console.error(`Installing n8n ${N8N_VERSION} in ${N8N_FOLDER}: once, about 3 GB and 3 minutes.`);
	mkdirSync(N8N_FOLDER, { recursive: true });
	const manifest = { private: true, dependencies: { n8n: N8N_VERSION } };
	writeFileSync(join(N8N_FOLDER, 'package.json'), JSON.stringify(manifest));

	run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: N8N_FOLDER });
	run('npm', ['rebuild', 'sqlite3'], {
		cwd: N8N_FOLDER,
		env: {
			...environmentOutsideCheckout(),
			npm_config_build_from_source: 'true',
			// Node ships its headers, so none are downloaded.
			npm_config_nodedir: resolve(process.execPath, '..', '..'),
			CFLAGS: '-O0',
			CXXFLAGS: '-O0',
		},
	});
}
