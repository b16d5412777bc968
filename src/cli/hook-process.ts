import { join } from 'node:path';
import type { AgentName } from '../hook/agents/names';
import { cacheCompiledCode } from './code-cache';

export async function runHookProcess(agent: AgentName, home: string): Promise<never> {
	const saveCache = cacheCompiledCode(join(home, 'cache'));
	await (await import('../hook/run')).runHook(agent, home);
	saveCache();
	// The agent waits for the process, so nothing that is still open may keep it.
	process.exit(0);
}
