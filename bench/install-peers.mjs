// Installs the comparison peers when any is missing, so that a benchmark is one command.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const folder = new URL('.', import.meta.url);
const { dependencies } = JSON.parse(readFileSync(new URL('package.json', folder), 'utf8'));

if (
	Object.keys(dependencies).some((name) => !existsSync(new URL(`node_modules/${name}`, folder)))
) {
	execSync('npm install --no-audit --no-fund', { cwd: folder, stdio: ['ignore', 2, 2] });
}
