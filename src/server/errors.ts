import type { z } from 'zod';
import { ERROR_HEADER } from '../client/http/wire';
import { FirewallError, type ErrorCode } from '../common/errors';

const STATUS: Record<ErrorCode, number> = {
	unauthorized: 401,
	forbidden: 403,
	not_found: 404,
	conflict: 409,
	too_large: 413,
	bad_request: 422,
	invalid_policy: 422,
	rate_limited: 429,
	configuration: 500,
	internal: 500,
	store: 503,
	unavailable: 503,
};

const PUBLIC_CODES: Record<number, string | undefined> = {
	429: 'RATE_LIMIT_EXCEEDED',
	500: 'INTERNAL_ERROR',
	503: 'DATABASE_UNAVAILABLE',
};

/** Names the first field that is wrong, and never its value. */
export class InvalidField extends FirewallError {
	readonly field: string[];

	constructor({ issues: [{ path, message }] }: z.ZodError) {
		// Deeper names can be the caller's own.
		const field = path.slice(0, 1).map(String);
		super('bad_request', `${field.length ? `The field ${field[0]}` : 'The body'}: ${message}.`);
		this.field = field;
	}
}

export class RateLimited extends FirewallError {
	constructor(
		readonly retryAfterSeconds: number,
		message: string,
	) {
		super('rate_limited', message);
	}
}

export function jsonResponse(
	value: unknown,
	status = 200,
	headers?: Record<string, string>,
): Response {
	return new Response(JSON.stringify(value), {
		status,
		headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
	});
}

/** In the shapes of the public protocol. */
export function errorResponse(error: FirewallError): Response {
	const { code, message } = error;
	const status = STATUS[code];
	const headers: Record<string, string> = { [ERROR_HEADER]: code };
	if (status === 401) headers['www-authenticate'] = 'Bearer';
	if (status === 503) headers['retry-after'] = '1';
	if (error instanceof RateLimited) headers['retry-after'] = String(error.retryAfterSeconds);

	if (PUBLIC_CODES[status])
		return jsonResponse({ error: { code: PUBLIC_CODES[status], message } }, status, headers);
	const loc = ['body', ...(error instanceof InvalidField ? error.field : [])];
	const detail = status === 422 ? [{ type: 'value_error', loc, msg: message }] : message;
	return jsonResponse({ detail }, status, headers);
}
