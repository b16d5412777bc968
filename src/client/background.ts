import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defaultHome, STORE_FILE } from '../firewall/home';
import { sharedFirewall } from './shared-firewall';

const LOOK_EVERY_MS = 3000;

let timer: NodeJS.Timeout | undefined;

/**
 * After a restart, reviews must expire and callbacks go out although no node has run yet.
 * This opens the built-in store, if there is one, once the host has had time to start.
 */
export function resumeBackgroundWork(): void {
	timer ??= setInterval(() => {
		const home = defaultHome();
		if (!existsSync(join(home, STORE_FILE))) return;
		// A store that does not open is reported by the first node that needs it.
		sharedFirewall(home).then(
			() => clearInterval(timer),
			() => undefined,
		);
	}, LOOK_EVERY_MS).unref();
}
