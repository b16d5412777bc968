import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FirewallError } from '../common/errors';
import { parseJson } from '../common/json';
import type { OpenOptions } from './open';
import { SERVER_FILE } from '../firewall/home';

type Server = Pick<OpenOptions, 'url' | 'apiKey'>;

const serverFileIn = (home: string): string => join(home, SERVER_FILE);

/** The server that hooks and commands use in place of the local store: the environment's, else the saved one. */
export function configuredServer(home: string): Server {
	const url = process.env.A2A_FIREWALL_URL?.trim() || undefined;
	const apiKey = process.env.A2A_FIREWALL_API_KEY?.trim() || undefined;
	const file = serverFileIn(home);
	if (url || !existsSync(file)) return { url, apiKey };
	// Every command loads this file, so it does without a schema library.
	const saved = Object(parseJson(readSaved(file))) as Record<string, unknown>;
	if (typeof saved.url === 'string' && typeof (saved.apiKey ?? '') === 'string')
		return { url: saved.url, apiKey: apiKey ?? (saved.apiKey as string | undefined) };
	throw new FirewallError(
		'configuration',
		`${file} must be JSON with "url" and "apiKey". Correct it, or delete it to use the local store.`,
	);
}

function readSaved(file: string): string {
	try {
		return readFileSync(file, 'utf8').trim();
	} catch (error) {
		throw new FirewallError(
			'configuration',
			`Cannot read ${file} (${(error as NodeJS.ErrnoException).code}). Check its owner and permissions.`,
		);
	}
}

/** An agent that is started from the desktop does not have the shell's variables. */
export function saveServer(home: string, server: Server): string {
	mkdirSync(home, { recursive: true, mode: 0o700 });
	writeFileSync(serverFileIn(home), `${JSON.stringify(server)}\n`, { mode: 0o600 });
	return serverFileIn(home);
}
