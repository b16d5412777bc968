import type { FirewallClient } from '../client/client';
import { configuredServer } from '../client/configured-server';
import { openFirewall } from '../client/open';
import { FirewallError, toFirewallError } from '../common/errors';
import { isJsonObject, type JsonObject } from '../common/json';
import type { HookRequest } from './adapter';
import { ADAPTERS } from './agents';
import type { AgentName } from './agents/names';
import { answer, refuse } from './answer';
import { DEADLINE_MS } from './channel';
import { installedIn } from './settings-file';

/** Turns an agent's input into its reply. */
export class Responder {
	private client?: FirewallClient;

	constructor(private readonly home: string) {}

	/**
	 * Never rejects: most agents run the tool when a hook crashes or times out, so every failure
	 * becomes a denial. `text` is undefined if the agent never finished writing it.
	 */
	async respond(installedAs: AgentName, text: string | undefined): Promise<string> {
		let agent = installedAs;
		let request: HookRequest | undefined;
		const late = new FirewallError(
			'unavailable',
			`The firewall gave no verdict within ${DEADLINE_MS / 1000} seconds.`,
		);

		const decide = async (): Promise<JsonObject> => {
			if (text === undefined) throw late;
			const input = parseInput(text);
			agent = senderOf(input) ?? installedAs;
			request = readRequest(agent, input);
			if (!request) return {};
			const isSecondOpinion =
				agent !== installedAs && installedIn(agent, request.cwd ?? this.home).length > 0;
			this.client ??= openFirewall({ home: this.home, ...configuredServer(this.home) });
			return answer({ agent, adapter: ADAPTERS[agent], request, isSecondOpinion }, this.client);
		};

		const deadline = Promise.withResolvers<never>();
		const timer = setTimeout(deadline.reject, DEADLINE_MS, late);
		const reply = await Promise.race([decide(), deadline.promise]).catch((error: unknown) =>
			refuse(
				ADAPTERS[agent],
				request,
				`${toFirewallError(error).message} The user can check it with "a2a-firewall doctor".`,
			),
		);
		clearTimeout(timer);
		return `${JSON.stringify(reply)}\n`;
	}

	async close(): Promise<void> {
		await this.client?.close();
	}
}

function parseInput(text: string): unknown {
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
