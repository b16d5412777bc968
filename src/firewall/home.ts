import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const STORE_FILE = 'firewall.db';
export const SECRET_FILE = 'secret';
export const PROXY_FILE = 'proxy.json';
export const SERVER_FILE = 'server.json';

/** The folder that n8n's built-in firewall and the command line share. */
export function defaultHome(): string {
	const { A2A_FIREWALL_HOME, N8N_USER_FOLDER } = process.env;
	return resolve(
		A2A_FIREWALL_HOME?.trim() || join(N8N_USER_FOLDER || homedir(), '.n8n', 'a2a-firewall'),
	);
}
