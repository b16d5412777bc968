import { sign } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

import * as z from 'zod';

import { ProxyError } from '../proxy-error';
import type { Signer } from '../upstreams';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const LIFETIME_SECONDS = 3600;
const RENEW_EARLY_SECONDS = 300;
const TIMEOUT_MS = 15_000;

const accountSchema = z.object({
	client_email: z.string(),
	private_key: z.string(),
	private_key_id: z.string().optional(),
	token_uri: z.url(),
});
const grantSchema = z.object({ access_token: z.string(), expires_in: z.number() });

/** Attaches a service account's OAuth token. Requests that arrive together share one fetch. */
export function googleSigner(home: string, file: string): Signer {
	let token: Promise<string> | undefined;
	let renewAt = Infinity;
	const renew = async (): Promise<string> => {
		renewAt = Infinity;
		try {
			const grant = await fetchGrant(resolve(home, file));
			renewAt = Date.now() + (grant.expires_in - RENEW_EARLY_SECONDS) * 1000;
			return grant.access_token;
		} catch (error) {
			renewAt = 0;
			throw error;
		}
	};
	return async ({ headers }) => {
		if (!token || Date.now() >= renewAt) token = renew();
		headers.authorization = `Bearer ${await token}`;
	};
}

async function fetchGrant(file: string): Promise<z.infer<typeof grantSchema>> {
	const { url, assertion } = await assertionOf(file).catch(() => {
		throw new ProxyError(403, 'The service_account_file in proxy.json is not a readable JSON key.');
	});
	const grantType = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
	const reply = await fetch(url, {
		method: 'POST',
		body: new URLSearchParams({ grant_type: grantType, assertion }),
		signal: AbortSignal.timeout(TIMEOUT_MS),
	}).catch(() => undefined);
	const { data: grant } = grantSchema.safeParse(await reply?.json().catch(() => undefined));
	if (grant) return grant;
	throw new ProxyError(
		502,
		`Google gave the service account no token (${reply?.status ?? 'no answer'}). Check that its key is still valid.`,
	);
}

async function assertionOf(file: string): Promise<{ url: string; assertion: string }> {
	const account = accountSchema.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
	const now = Math.floor(Date.now() / 1000);
	const { client_email: iss, token_uri: aud } = account;
	const signed = [
		{ alg: 'RS256', typ: 'JWT', kid: account.private_key_id },
		{ iss, aud, scope: SCOPE, iat: now, exp: now + LIFETIME_SECONDS },
	]
		.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
		.join('.');
	const signature = sign('sha256', Buffer.from(signed), account.private_key);
	return { url: aud, assertion: `${signed}.${signature.toString('base64url')}` };
}
