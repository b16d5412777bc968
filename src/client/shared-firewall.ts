import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Firewall } from '../firewall/firewall';
import { STORE_FILE } from '../firewall/home';

interface Shared {
	opening: Promise<Firewall>;
	/** The store file that was opened; undefined until then, and for PostgreSQL. */
	inode?: number;
}

const byHome = new Map<string, Shared>();

const inodeOf = (home: string): number | undefined => {
	try {
		return statSync(join(home, STORE_FILE)).ino;
	} catch {
		return undefined;
	}
};

/** The one firewall of this process for a home folder. After a failure, the next call tries again. */
export function sharedFirewall(home: string): Promise<Firewall> {
	const known = byHome.get(home);
	// Records written to a file that was deleted or replaced would be lost without a word.
	if (known && (known.inode === undefined || known.inode === inodeOf(home))) return known.opening;
	void closeSharedFirewall(home);

	const shared: Shared = {
		opening: import('../firewall/firewall').then(async ({ Firewall }) => {
			const firewall = await Firewall.open({ home });
			shared.inode = inodeOf(home);
			firewall.startBackgroundWork();
			return firewall;
		}),
	};
	shared.opening.catch(() => byHome.get(home) === shared && byHome.delete(home));
	byHome.set(home, shared);
	return shared.opening;
}

export async function closeSharedFirewall(home: string): Promise<void> {
	const shared = byHome.get(home);
	byHome.delete(home);
	await shared?.opening.then((firewall) => firewall.close()).catch(() => undefined);
}
