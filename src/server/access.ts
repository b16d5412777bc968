import type { IncomingHttpHeaders } from 'node:http';
import { FirewallError } from '../common/errors';
import type { Firewall } from '../firewall/firewall';
import type { KeyInfo } from '../firewall/keys';
import type { Access } from './route';

export function bearerKeyOf({ authorization = '' }: IncomingHttpHeaders): string | undefined {
	return /^bearer /i.test(authorization) ? authorization.slice('bearer '.length) : undefined;
}

/** Throws unless the key may use a route with this access. */
export function checkAccess(
	{ core }: Firewall,
	headers: IncomingHttpHeaders,
	key: KeyInfo | undefined,
	access: Access,
): void {
	if (access === 'open') return;
	if (!key) {
		throw new FirewallError(
			'unauthorized',
			bearerKeyOf(headers)
				? 'Invalid API key: it is unknown or was revoked. Check it, or make one with "a2a-firewall keys create".'
				: 'The request has no API key. Send it in the header "Authorization: Bearer KEY".',
		);
	}
	const workspace = headers['x-workspace-id'];
	if (workspace && String(workspace).toLowerCase() !== core.id) {
		throw new FirewallError(
			'forbidden',
			"The Workspace ID is not this server's. Correct it, or leave it empty.",
		);
	}
	if (key.role === 'proxy') {
		throw new FirewallError(
			'forbidden',
			'A proxy key only calls models. Use an agent key or a workspace key.',
		);
	}
	if (access === 'workspace' && key.role !== 'workspace') {
		throw new FirewallError(
			'forbidden',
			'This takes a workspace key, and the key is an agent key. Put a workspace key in the credential.',
		);
	}
}
