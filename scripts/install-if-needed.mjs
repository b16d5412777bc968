import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/.package-lock.json')) {
	console.log('Installing dependencies, this once...');
	execSync('npm ci --prefer-offline --no-audit --no-fund --loglevel=error', { stdio: 'inherit' });
}
