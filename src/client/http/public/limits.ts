import { FirewallError } from '../../../common/errors';

/** For what the public backend's protocol has no way to do. */
export function cannot(what: string, instead = ''): FirewallError {
	return new FirewallError(
		'configuration',
		`The public A2A Firewall backend cannot ${what}. ${instead ? `${instead}, or use` : 'Use'} the built-in firewall or "a2a-firewall serve".`,
	);
}
