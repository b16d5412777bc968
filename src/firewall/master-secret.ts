import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FirewallError } from '../common/errors';
import { SECRET_FILE } from './home';

const MIN_SECRET_LENGTH = 32;

export const secretFileIn = (home: string): string => join(home, SECRET_FILE);

export function checkedSecret(secret: string, source: string): string {
	if (secret.trim().length >= MIN_SECRET_LENGTH) return secret.trim();
	throw new FirewallError(
		'configuration',
		`The master secret in ${source} is shorter than ${MIN_SECRET_LENGTH} characters. Restore it, or for a new store make one with "openssl rand -base64 32".`,
	);
}

/** A new secret is made only for a new store: for an old one it would hide the loss. */
export function secretFromFile(home: string, storeIsNew: boolean): string {
	const file = secretFileIn(home);
	try {
		if (storeIsNew && !existsSync(file)) create(file);
		return checkedSecret(readFileSync(file, 'utf8'), file);
	} catch (error) {
		if (error instanceof FirewallError) throw error;
		throw new FirewallError(
			'configuration',
			`The master secret at ${file} cannot be read (${(error as NodeJS.ErrnoException).code}). Restore that file or set A2A_FIREWALL_SECRET; the store cannot be opened without it.`,
		);
	}
}

/** Linking a finished file is atomic, so processes that start together agree on one secret. */
function create(file: string): void {
	const draft = `${file}.${randomUUID()}`;
	try {
		writeFileSync(draft, `${randomBytes(32).toString('base64url')}\n`, {
			mode: 0o600,
			flush: true,
		});
		linkSync(draft, file);
	} catch (error) {
		if (!existsSync(file)) throw error;
	} finally {
		rmSync(draft, { force: true });
	}
}
