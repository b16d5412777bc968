import { nodeVersionProblem } from './node-version';

export const ERROR_CODES = [
	// The server cannot be reached or is failing. The only code that fail-open covers.
	'unavailable',
	'unauthorized',
	'forbidden',
	'bad_request',
	'too_large',
	'rate_limited',
	'not_found',
	'conflict',
	'invalid_policy',
	'configuration',
	'store',
	'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** An error whose message names the cause and the next step, and holds no judged content. */
export class FirewallError extends Error {
	override readonly name = 'FirewallError';

	constructor(
		readonly code: ErrorCode,
		message: string,
	) {
		super(message);
	}
}

/** Other errors' messages may quote the content, so only their kind is passed on. */
export function toFirewallError(error: unknown): FirewallError {
	if (error instanceof FirewallError) return error;
	// On an old Node.js, an unexpected error is most likely a missing feature.
	const tooOld = nodeVersionProblem();
	if (tooOld) return new FirewallError('configuration', tooOld);
	const { code, name } = Object(error) as { code?: unknown; name?: unknown };
	return new FirewallError(
		'internal',
		`The firewall met an unexpected error (${String(code ?? name ?? 'unknown')}). Try again, and report it if it stays.`,
	);
}
