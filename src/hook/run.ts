import { once } from 'node:events';
import type { FirewallClient } from '../client/client';
import { configuredServer } from '../client/configured-server';
import { localClient } from '../client/local';
import { FirewallError, toFirewallError } from '../common/errors';
import { isJsonObject, type JsonObject } from '../common/json';
import { Firewall } from '../firewall/firewall';
// The store loads this when it needs it. Named here, it joins the hook's one file.
import '../store/sqlite';
import type { HookRequest } from './adapter';
import { ADAPTERS } from './agents';
import type { AgentName } from './agents/names';
import { answer, refuse } from './answer';
import { installedIn } from './settings-file';

const DEADLINE_MS = 10_000;
const TIDYING_MS = 2000;
// With no process that stays, one call in so many purges what has expired.
const TIDY_EVERY = 200;

/**
 * Reads one event from standard input and prints one reply. Most agents run the tool when a hook
 * crashes or times out, so every failure is printed as a denial.
 */
export async function runHook(installedAs: AgentName, home: string): Promise<void> {
	let agent = installedAs;
	let request: HookRequest | undefined;
	let firewall: Firewall | undefined;

	const open = async (): Promise<FirewallClient> => {
		const server = configuredServer(home);
		if (server.url || server.apiKey) return (await import('../client/open')).openFirewall(server);
		firewall = await Firewall.open({ home });
		return localClient(firewall);
	};
	const decide = async (): Promise<JsonObject> => {
		const input = await readInput();
		agent = senderOf(input) ?? installedAs;
		const adapter = ADAPTERS[agent];
		request = readRequest(agent, input);
		if (!request) return {};
		const isSecondOpinion =
			agent !== installedAs && installedIn(agent, request.cwd ?? '.').length > 0;
		return answer({ agent, adapter, request, isSecondOpinion }, await open());
	};
	const failure = new Promise<never>((_, reject) => {
		process.on('uncaughtException', reject);
		setTimeout(
			() =>
				reject(
					new FirewallError(
						'unavailable',
						`The firewall gave no verdict within ${DEADLINE_MS / 1000} seconds.`,
					),
				),
			DEADLINE_MS,
		);
	});

	const reply = await Promise.race([decide(), failure]).catch((error: unknown) =>
		refuse(
			ADAPTERS[agent],
			request,
			`${toFirewallError(error).message} The user can check it with "a2a-firewall doctor".`,
		),
	);
	await new Promise((resolve) => process.stdout.write(`${JSON.stringify(reply)}\n`, resolve));
	if (firewall)
		await Promise.race([
			tidy(firewall).catch(() => undefined),
			new Promise((resolve) => setTimeout(resolve, TIDYING_MS)),
		]);
}

async function readInput(): Promise<unknown> {
	let text = '';
	await once(
		process.stdin.setEncoding('utf8').on('data', (piece) => (text += piece)),
		'end',
	);
	try {
		// Trimming also drops a byte-order mark.
		return JSON.parse(text.trim());
	} catch {
		throw new FirewallError(
			'bad_request',
			"The hook's input is not JSON, so nothing could be judged.",
		);
	}
}

/** Cursor and Copilot also run the hooks in Claude Code's settings, with input of their own. */
function senderOf(input: unknown): AgentName | undefined {
	if (!isJsonObject(input)) return undefined;
	if ('cursor_version' in input) return 'cursor';
	return 'sessionId' in input && !('hook_event_name' in input) ? 'copilot' : undefined;
}

function readRequest(agent: AgentName, input: unknown): HookRequest | undefined {
	try {
		return ADAPTERS[agent].read(input);
	} catch (error) {
		const field =
			(error as { issues?: { path: string[] }[] }).issues?.[0].path.join('.') || 'the event';
		throw new FirewallError(
			'bad_request',
			`The hook's input is not what ${agent} sends: ${field} is missing or of another type.`,
		);
	}
}

async function tidy(firewall: Firewall): Promise<void> {
	if (Math.random() < 1 / TIDY_EVERY || (await firewall.policies.current()).notify.length)
		await firewall.deliverNow();
	await firewall.close();
}
