import type { OpenOptions } from './open';

/** The server that hooks and commands use in place of the local store, if one is configured. */
export function serverFromEnvironment(): Pick<OpenOptions, 'url' | 'apiKey'> {
	return {
		url: process.env.A2A_FIREWALL_URL?.trim() || undefined,
		apiKey: process.env.A2A_FIREWALL_API_KEY?.trim() || undefined,
	};
}
