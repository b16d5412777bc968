import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { name } from '../../package.json';
import { PROJECT_ROOT, run } from '../run';

export const PACKAGE_NAME = name;

/** Builds and packs the checkout, and returns the tarball's path. */
export function packTarball(folder: string): string {
	run('npm', ['run', 'bundle'], { cwd: PROJECT_ROOT });
	const printed = run(
		'npm',
		['pack', '--quiet', '--ignore-scripts', '--pack-destination', folder],
		{
			cwd: PROJECT_ROOT,
		},
	);
	return join(folder, printed.trim().split('\n').at(-1)!);
}

/** Repeats the steps of n8n's Community Nodes installer, which takes only published packages. */
export function installAsCommunityPackage(tarball: string, nodeModules: string): string {
	const packageFolder = join(nodeModules, PACKAGE_NAME);
	mkdirSync(packageFolder, { recursive: true });
	run('tar', ['-xzf', tarball, '-C', packageFolder, '--strip-components=1']);

	const manifestFile = join(packageFolder, 'package.json');
	const manifest = JSON.parse(readFileSync(manifestFile, 'utf8'));
	for (const kind of ['dev', 'peer', 'optional']) delete manifest[`${kind}Dependencies`];
	writeFileSync(manifestFile, JSON.stringify(manifest, null, 2));

	const flags = [
		'--audit=false',
		'--fund=false',
		'--bin-links=false',
		'--install-strategy=shallow',
		'--ignore-scripts=true',
		'--package-lock=false',
	];
	run('npm', ['install', '--prefer-offline', ...flags], { cwd: packageFolder });
	return packageFolder;
}
