import { printTable } from '../bench/table';
import { killN8n, killProxy, killServer } from './kills';
import { limits, soak } from './load';
import { Rig, type Scenario } from './rig';
import { damagedFile, fullDisk, lockedFile, postgresOutage, wrongSecret } from './stores';
import { badProviderReplies, badServerReplies } from './wires';

const SCENARIOS: Record<string, Scenario> = {
	'kill-server': killServer,
	'kill-proxy': killProxy,
	'kill-n8n': killN8n,
	postgres: postgresOutage,
	disk: fullDisk,
	lock: lockedFile,
	damage: damagedFile,
	secret: wrongSecret,
	'server-replies': badServerReplies,
	'provider-replies': badProviderReplies,
	limits,
	soak,
};

async function outcomeOf(scenario: Scenario): Promise<string> {
	const rig = new Rig();
	try {
		return await scenario.run(rig).finally(() => rig.finish());
	} catch (error) {
		console.error(error);
		process.exitCode = 1;
		return `**Failed:** ${String((error as Error).message).split('\n')[0]}`;
	}
}

async function main(chosen: string[]): Promise<void> {
	const names = Object.keys(SCENARIOS);
	if (chosen.some((name) => !names.includes(name))) {
		console.error(`Usage: npm run stress -- [${names.join('] [')}]`);
		process.exit(2);
	}
	const rows = [];
	for (const name of chosen.length ? chosen : names) {
		console.error(name);
		rows.push([SCENARIOS[name].fault, await outcomeOf(SCENARIOS[name])]);
	}
	printTable(['Fault', 'What happened'], rows);
}

void main(process.argv.slice(2));
