import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { environmentOutsideCheckout, run } from '../run';

export const N8N_VERSION = '2.41.1';
const NODE_MAJOR = 24;

/** n8n is too large for the checkout, so it is installed here once and shared. */
export const CACHE = process.env.A2A_FIREWALL_CACHE ?? join(homedir(), '.cache', 'a2a-firewall');
const NODE_FOLDER = join(CACHE, `node${NODE_MAJOR}`);
const N8N_FOLDER = join(CACHE, `n8n-${N8N_VERSION}`);

export const N8N_MODULES = join(N8N_FOLDER, 'node_modules');
export const N8N_BIN = join(N8N_MODULES, 'n8n', 'bin', 'n8n');
export const NODE_BIN =
	parseInt(process.versions.node) >= NODE_MAJOR
		? process.execPath
		: join(NODE_FOLDER, 'bin', 'node');

/** n8n starts its task runner as plain `node`, so the right one must come first. */
export const PATH_FOR_N8N = dirname(NODE_BIN) + delimiter + process.env.PATH;

function installNode(): void {
	if (existsSync(NODE_BIN)) return;
	if (spawnSync('micromamba', ['--version']).error) {
		throw new Error(
			`n8n ${N8N_VERSION} needs Node.js ${NODE_MAJOR} or newer, and this is ${process.version}. ` +
				`Switch to it (for example "nvm install ${NODE_MAJOR}") and run this again, ` +
				'or install micromamba and this script fetches a private copy.',
		);
	}
	console.error(
		`n8n needs Node.js ${NODE_MAJOR}, and this is ${process.version}. Installing it in ${NODE_FOLDER}.`,
	);
	run('micromamba', [
		'create',
		'-y',
		'-p',
		NODE_FOLDER,
		'-c',
		'conda-forge',
		`nodejs=${NODE_MAJOR}`,
	]);
}

function installN8n(): void {
	// The addon is made last, so an interrupted install is taken up again.
	if (existsSync(join(N8N_MODULES, 'sqlite3/build/Release/node_sqlite3.node'))) return;
	console.error(`Installing n8n ${N8N_VERSION} in ${N8N_FOLDER}: once, about 3 GB and 3 minutes.`);
	mkdirSync(N8N_FOLDER, { recursive: true });
	const manifest = { private: true, dependencies: { n8n: N8N_VERSION } };
	writeFileSync(join(N8N_FOLDER, 'package.json'), JSON.stringify(manifest));

	const env = environmentOutsideCheckout();
	run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], {
		cwd: N8N_FOLDER,
		env: { ...env, PATH: PATH_FOR_N8N },
	});
	// An N-API addon loads on any Node, so it is built with the one whose headers are at hand.
	run('npm', ['rebuild', 'sqlite3'], {
		cwd: N8N_FOLDER,
		env: { ...env, npm_config_build_from_source: 'true', CFLAGS: '-O0', CXXFLAGS: '-O0' },
	});
}

export function installRuntime(): void {
	installNode();
	installN8n();
}
