import { lookup } from 'node:dns/promises';
import axios, { type AxiosRequestConfig, type AxiosResponse } from 'axios';
import { isMetadataOrLinkLocal } from '../../policy/actions/address';
import type { OutboxRow } from '../../store/tables';
import type { Keyring } from '../keyring';
import { readinessUrlOf } from './urls';

const SEND_TIMEOUT_MS = 10_000;
const READINESS_TIMEOUT_MS = 5000;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;

/** `unlikely`: a retry will probably fail too, so only a few are made. */
type Failure = { problem: string; retry: 'yes' | 'unlikely' | 'no' };

const FORBIDDEN: Failure = {
	problem: 'The address is link-local or a cloud metadata service, which is never called.',
	retry: 'no',
};

const STARTING: Failure = { problem: 'n8n is starting up.', retry: 'yes' };

const GUARDED: AxiosRequestConfig = {
	maxRedirects: 0,
	maxContentLength: MAX_REPLY_BYTES,
	responseType: 'text',
	validateStatus: null,
	lookup: guardedLookup,
};

/** Undefined when it was delivered. No problem names more of the URL than its origin. */
export async function send(
	kind: OutboxRow['kind'],
	url: string,
	body: string,
	keyring: Keyring,
): Promise<Failure | undefined> {
	const { hostname, origin } = new URL(url);
	if (isMetadataOrLinkLocal(hostname)) return FORBIDDEN;
	const timestamp = String(Math.floor(Date.now() / 1000));
	const request = (method: 'GET' | 'POST'): Promise<AxiosResponse<string>> =>
		axios.request<string>({
			method,
			url,
			data: Buffer.from(body),
			headers: {
				'content-type': 'application/json',
				// n8n can be set to ignore what it takes for a bot, axios included.
				'user-agent': 'Mozilla/5.0 (A2A Firewall)',
				'x-a2a-timestamp': timestamp,
				'x-a2a-signature': keyring.sign(`${timestamp}.${body}`),
			},
			signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
			// A resume URL is a secret, which an outbound proxy has no need to see.
			proxy: kind === 'callback' ? false : undefined,
			...GUARDED,
		});

	try {
		if (kind === 'callback' && (await isStarting(url))) return STARTING;
		const reply = await request('POST');
		// The Wait node listens for GET unless it was told otherwise, and then knows no POST.
		return failureOf(
			kind,
			kind === 'callback' && reply.status === 404 ? await request('GET') : reply,
			origin,
		);
	} catch (error) {
		const { code = 'no answer' } = error as { code?: string };
		if (code === 'FORBIDDEN_ADDRESS') return FORBIDDEN;
		const advice = /^(localhost|127\.|\[::1\]|0\.0\.0\.0)/.test(hostname)
			? "If n8n runs in another container, localhost is not n8n: map that origin under review.origins in the policy, or set n8n's WEBHOOK_URL."
			: 'Check that it is running and can be reached from the firewall.';
		return {
			problem: `Cannot reach ${origin} (${code === 'ERR_CANCELED' ? 'timed out' : code}). ${advice}`,
			retry: 'yes',
		};
	}
}

/**
 * n8n takes callbacks before its start-up recovery has ended, and that recovery then marks the
 * woken execution as crashed. Only n8n's own "not ready" counts, as a proxy may hide the check.
 */
async function isStarting(resumeUrl: string): Promise<boolean> {
	const url = readinessUrlOf(resumeUrl);
	if (!url) return false;
	const signal = AbortSignal.timeout(READINESS_TIMEOUT_MS);
	const { status, data } = await axios.get<string>(url, { ...GUARDED, proxy: false, signal });
	return status === 503 && data === '{"status":"error"}';
}

/** Checked where the connection is made, so that a name cannot change its address in between. */
async function guardedLookup(hostname: string): Promise<[{ address: string; family: 4 | 6 }[]]> {
	const addresses = await lookup(hostname, { all: true });
	if (addresses.some(({ address }) => isMetadataOrLinkLocal(address)))
		throw Object.assign(new Error(), { code: 'FORBIDDEN_ADDRESS' });
	return [addresses as { address: string; family: 4 | 6 }[]];
}

function failureOf(
	kind: OutboxRow['kind'],
	{ status, data }: AxiosResponse<string>,
	origin: string,
): Failure | undefined {
	if (status < 300) {
		if (data.startsWith('n8n is starting up')) return STARTING;
		if (kind === 'notice' || !/^\s*<!doctype html/i.test(data)) return undefined;
		return {
			problem: `${origin} answered with a web page, not as a Wait node. Check n8n's WEBHOOK_URL and any reverse proxy.`,
			retry: 'unlikely',
		};
	}
	if (status === 409 && kind === 'callback') {
		return /running already/.test(data)
			? { problem: 'The execution has not reached its Wait node yet.', retry: 'yes' }
			: {
					problem:
						'The execution had already finished. Check that Review leads to a Wait node that waits long enough.',
					retry: 'no',
				};
	}
	if (status < 400)
		return {
			problem: `${origin} redirects, and redirects are not followed. Use the final address.`,
			retry: 'unlikely',
		};
	if (status >= 500 || status === 408 || status === 429)
		return { problem: `${origin} answered ${status}.`, retry: 'yes' };
	const advice =
		kind === 'callback'
			? 'Check that the Wait node resumes On Webhook Call, by GET or POST, with no authentication or suffix.'
			: 'Check the notify URL, and that its workflow is published.';
	return { problem: `${origin} answered ${status}. ${advice}`, retry: 'unlikely' };
}
