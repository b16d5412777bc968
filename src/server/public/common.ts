import * as z from 'zod';
import { FirewallError } from '../../common/errors';
import type { FirewallEvent } from '../../policy/event';
import type { Verdict } from '../../policy/verdict';
import type { Call, Services } from '../route';

export const name = z.string().max(2048);
export const severity = z.enum(['low', 'medium', 'high', 'critical']);

const scopes = new WeakMap<Services['firewall'], string>();

/** A workspace key speaks for the agent that it names, or else under its own name. */
export function agentOf({ key, headers }: Call): string {
	return (key.role === 'workspace' && String(headers['x-agent-id'] ?? '').trim()) || key.name;
}

/** These calls name no token scope, so they share one whose name nobody can guess. */
export function publicScope({ firewall }: Services): string {
	if (!scopes.has(firewall))
		scopes.set(firewall, firewall.core.keyring.digest('scope of the public protocol'));
	return scopes.get(firewall)!;
}

/**
 * Content that cannot be judged gets `block`, not an HTTP error: clients of this protocol that
 * fail open do so on any error.
 */
export async function judgeOne(
	event: FirewallEvent,
	call: Call,
	services: Services,
): Promise<Verdict> {
	event.agent = agentOf(call);
	event.surface = 'api';
	const [verdict] = await services.judge([event], call.caller);
	const { error } = verdict;
	if (error?.code === 'store' || error?.code === 'conflict')
		throw new FirewallError(error.code, error.message);
	return verdict;
}

/** The protocol writes times as Python does. */
export function timeText(time: number | string): string {
	return new Date(time).toISOString().replace('T', ' ').replace('Z', '000+00:00');
}
