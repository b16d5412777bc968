import * as z from 'zod';
import { ERROR_CODES, FirewallError, type ErrorCode } from '../../common/errors';
import { parseJson } from '../../common/json';
import type { TransportReply } from '../transport';
import { ERROR_HEADER } from './wire';

const TIMED_OUT = /TIMEDOUT|ECONNABORTED/;
const TLS_FAULT = /CERT|SSL|TLS|EPROTO|UNABLE_TO_|SELF_SIGNED/;
const NETWORK_FAULT =
	/^(E(CONN|HOST|NET|AI_|ADDR)\w+|ENOTFOUND|EPIPE|ERR_BAD_RESPONSE|UND_ERR\w+)$/;

const errorBody = z.object({
	detail: z
		.union([
			z.string(),
			z.array(z.object({ loc: z.array(z.union([z.string(), z.number()])), msg: z.string() })),
		])
		.optional(),
	error: z.object({ code: z.string(), message: z.string() }).optional(),
});

/** A refusal or a lost connection, with what a retry needs to know. */
export class HttpFailure extends FirewallError {
	constructor(
		code: ErrorCode,
		message: string,
		readonly facts: { status?: number; timedOut?: boolean; retryAfterMs?: number } = {},
	) {
		super(code, message);
	}
}

export function timedOut(origin: string, timeoutMs: number): HttpFailure {
	return new HttpFailure(
		'unavailable',
		`The firewall at ${origin} did not answer within ${Math.ceil(timeoutMs / 1000)} s. Check that it is running and not overloaded.`,
		{ timedOut: true },
	);
}

/** Only the error's code is passed on: its message and fields can hold the request. */
export function failureOfError(error: unknown, origin: string, timeoutMs: number): HttpFailure {
	const { code: own, cause } = Object(error) as { code?: unknown; cause?: { code?: unknown } };
	const code = String(own ?? cause?.code ?? 'no code');
	if (TIMED_OUT.test(code)) return timedOut(origin, timeoutMs);
	if (TLS_FAULT.test(code)) {
		return new HttpFailure(
			'configuration',
			`No secure connection to the firewall at ${origin} could be made (${code}). Check its certificate, and whether the URL should begin with http://.`,
		);
	}
	if (!NETWORK_FAULT.test(code)) {
		return new HttpFailure(
			'configuration',
			`The request to the firewall at ${origin} failed (${code}). Check the Firewall URL, and that this host may call it.`,
		);
	}
	const advice = /\/\/(localhost|127\.|\[::1])/.test(origin)
		? 'Check that it is running. In a container, localhost is the container itself.'
		: 'Check that it is running and that the URL is right.';
	return new HttpFailure(
		'unavailable',
		`The firewall at ${origin} cannot be reached (${code}). ${advice}`,
	);
}

export function failureOfReply(
	{ status, headers, body }: TransportReply,
	origin: string,
): HttpFailure {
	const facts = { status, retryAfterMs: Number(headers['retry-after']) * 1000 || undefined };
	const { detail, error } = errorBody.safeParse(parseJson(body)).data ?? {};
	const ownCode = ERROR_CODES.find((code) => code === headers[ERROR_HEADER]);
	const ownMessage = error?.message ?? (Array.isArray(detail) ? detail[0]?.msg : detail);
	if (ownCode && ownMessage) return new HttpFailure(asSeenByClient(ownCode), ownMessage, facts);

	// Another server's words can quote the request, so they only choose among ours.
	const hint = Array.isArray(detail) ? detail[0]?.loc[1] : (error?.code ?? detail);
	const [code, explanation] = explain(status, String(hint ?? ''));
	return new HttpFailure(code, `The firewall at ${origin} ${explanation}`, facts);
}

/** A server whose store fails is a failing server. */
export const asSeenByClient = (code: ErrorCode): ErrorCode =>
	code === 'store' ? 'unavailable' : code;

function explain(status: number, hint: string): [ErrorCode, string] {
	if (status >= 500) return ['unavailable', `is failing (HTTP ${status}). Look at its log.`];
	if (status < 400) {
		return [
			'configuration',
			`redirects (HTTP ${status}), and redirects are not followed. Use the final address as the Firewall URL.`,
		];
	}
	if (status === 401) {
		if (/expired/.test(hint)) return ['unauthorized', 'says that the key has expired. Renew it.'];
		return /^Invalid workspace key/.test(hint)
			? ['unauthorized', 'takes only a workspace key for this. Put one in the credential.']
			: ['unauthorized', 'refused the key. Check the API Key and the Workspace ID.'];
	}
	if (status === 403) {
		if (hint === 'IP_FORBIDDEN')
			return ['forbidden', "refuses this host's address. Add it to the workspace's allow-list."];
		return /suspended/.test(hint)
			? ['forbidden', 'has suspended this agent. Resume it there.']
			: ['forbidden', 'refused access. Check the Workspace ID and what the key may do.'];
	}
	if (status === 404)
		return ['not_found', 'does not serve this (HTTP 404). Check the Firewall URL, or upgrade it.'];
	if (status === 409) {
		const state = /^Already (approved|rejected)$/.exec(hint)?.[1] ?? 'done';
		return ['conflict', `says that this is already ${state}.`];
	}
	if (status === 413) {
		return [
			'too_large',
			'refused the request for its size. Raise the body limit of the proxy in front of it, or send smaller items.',
		];
	}
	if (status === 429) {
		return [
			'rate_limited',
			'limits the rate of requests. Try again in a minute, or set a pause between requests in the credential.',
		];
	}
	const field = /^[a-z_]{1,40}$/.test(hint) ? ` for its field ${hint}` : '';
	return ['bad_request', `refused the request${field} (HTTP ${status}). Check what is sent.`];
}
