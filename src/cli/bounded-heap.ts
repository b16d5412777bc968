const HEAP_FLAGS = [
	'--min-semi-space-size=8',
	'--max-semi-space-size=8',
	'--heap-growing-percent=50',
];

/**
 * Starts this process anew, under the same id, with a heap that follows what it holds. Left alone, V8
 * goes on doubling its spaces for many minutes, and takes these flags only at its start.
 */
export function restartWithBoundedHeap(): void {
	const { execPath, execArgv, argv, env } = process;
	const isTuned = /semi.space|heap.growing/.test([...execArgv, env.NODE_OPTIONS].join());
	// A process manager's message channel would not survive.
	if (isTuned || process.connected || process.platform === 'win32') return;
	process.execve!(execPath, [execPath, ...HEAP_FLAGS, ...execArgv, ...argv.slice(1)]);
}
