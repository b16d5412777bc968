import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { AgentName } from './agents/names';
import { DEADLINE_MS, identity, readToEnd, socketPathIn } from './channel';

// The resident process has a deadline of its own, whose denial should arrive first.
const RESIDENT_WAIT_MS = DEADLINE_MS + 2000;

/**
 * One hook call, from standard input to the end of the process. Loading the firewall takes many
 * times as long as a verdict, so a resident process answers when there is one.
 */
export async function runHookCall(agent: AgentName, home: string): Promise<never> {
	const input = await readToEnd(process.stdin, DEADLINE_MS);
	const socketPath = input === undefined ? undefined : socketPathIn(home);
	const reply =
		socketPath &&
		(await readToEnd(
			connect(socketPath).end(`${identity()}\n${agent}\n${input}`),
			RESIDENT_WAIT_MS,
		));
	if (reply?.endsWith('\n')) {
		await print(reply);
	} else {
		// Compiled code is kept where the rules stop an agent from changing it. Making the home folder,
		// with its permissions, is left to the firewall.
		if (existsSync(home)) (await import('node:module')).enableCompileCache(join(home, 'cache'));
		const responder = new (await import('./respond')).Responder(home);
		await print(await responder.respond(agent, input));
		if (socketPath) (await import('./resident')).startResident(home);
		await Promise.race([responder.close(), new Promise((resolve) => setTimeout(resolve, 2000))]);
	}
	// The agent waits for this process, so nothing that is still open may keep it.
	process.exit(0);
}

function print(reply: string): Promise<unknown> {
	return new Promise((resolve) => process.stdout.write(reply, resolve));
}
