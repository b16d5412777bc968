import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ADAPTERS } from './agents';
import type { AgentName } from './agents/names';

/** With no project folder, the user's own file. */
export function settingsFileOf(agent: AgentName, project?: string): string {
	const { files, userFolderVariable = '' } = ADAPTERS[agent].settings;
	if (project) return join(project, files.project);
	const moved = process.env[userFolderVariable];
	return moved ? join(moved, basename(files.user)) : join(homedir(), files.user);
}

/** Whether some settings text runs our hook for this agent, from wherever it was installed. */
export function runsOurHook(agent: AgentName, text: string): boolean {
	return new RegExp(String.raw`(?:a2a-firewall|dist[\\/]+cli\.js)['"\\]* hook ${agent}\b`).test(
		text,
	);
}

export function installedIn(agent: AgentName, project: string): string[] {
	const files = new Set([settingsFileOf(agent, project), settingsFileOf(agent)]);
	return [...files].filter(
		(file) => existsSync(file) && runsOurHook(agent, readFileSync(file, 'utf8')),
	);
}
