import { availableParallelism, cpus } from 'node:os';

/** A suite prints Markdown to standard output, and progress to standard error. */
const SUITES: Record<string, () => Promise<{ run(): Promise<void> }>> = {
	detect: () => import('./detect'),
	nodes: () => import('./nodes'),
	inputs: () => import('./inputs'),
	'tool-gate': async () => (await import('./agents')).toolGate,
	'model-guard': () => import('./model-guard'),
	proxy: () => import('./proxy'),
	hook: () => import('./hook'),
	dashboard: () => import('./dashboard'),
	server: () => import('./server'),
};

async function main(chosen: string[]): Promise<void> {
	const names = Object.keys(SUITES);
	if (chosen.some((name) => !names.includes(name))) {
		console.error(`Usage: npm run bench -- [${names.join('] [')}]`);
		process.exit(2);
	}
	console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node.js ${process.version}`);
	for (const name of chosen.length > 0 ? chosen : names) {
		console.log(`\n## ${name}\n`);
		const { run } = await SUITES[name]();
		await run();
	}
}

void main(process.argv.slice(2));
