#!/usr/bin/env node
import { resolve } from 'node:path';
import { defaultHome } from '../firewall/home';
import { isAgentName } from '../hook/agents/names';
import { runHookCall } from '../hook/call';

const [command, agent, option, home, ...more] = process.argv.slice(2);

// A hook runs on every tool call, so the form that `hook install` writes skips the argument parser.
if (
	command === 'hook' &&
	isAgentName(agent) &&
	(!option || (option === '--home' && home && !more.length))
) {
	void runHookCall(agent, home ? resolve(home) : defaultHome());
} else {
	void import('./program').then(({ run }) => run(process.argv));
}
