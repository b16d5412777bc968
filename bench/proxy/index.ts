import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

// The peer listens on every interface, so it runs only where loopback is all there is.
const ISOLATED = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

export async function run(): Promise<void> {
	const suite = [process.execPath, ...process.execArgv, join(__dirname, 'suite.ts')];
	const canIsolate = spawnSync('unshare', [...ISOLATED, 'true']).status === 0;
	if (!canIsolate) console.log('Without unshare and ip (Linux), the peer is left out.\n');
	const [program, ...args] = canIsolate ? ['unshare', ...ISOLATED, ...suite, '--peer'] : suite;
	const { status } = spawnSync(program, args, { stdio: 'inherit' });
	if (status !== 0) throw new Error('The proxy suite failed.');
}
