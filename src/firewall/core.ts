import { sql } from 'kysely';
import type { Queries } from '../store/store';
import type { SettingsCache } from './settings';
import type { TrailWriter } from './trail/writer';
import type { Workspace } from './workspace';

/** What every part of the firewall works with. */
export interface Core extends Workspace {
	settings: SettingsCache;
	trailWriter: TrailWriter;
}

export interface Change {
	/** A short fixed name, such as `policy` or `key-revoked`. */
	what: string;
	/** One sentence for the trail, free of secrets. */
	description: string;
	agent?: string;
}

/** Commits a change of settings together with its trail record, and makes every process notice it. */
export async function changeSettings(
	core: Core,
	by: string,
	change: (db: Queries) => Promise<Change>,
): Promise<void> {
	const { labelOf } = await core.settings.current();
	await core.trailWriter.write(async (db, append) => {
		const { what, description, agent } = await change(db);
		await db
			.updateTable('state')
			.set({ revision: sql`revision + 1` })
			.execute();
		append({
			type: 'change',
			decision: what,
			agent,
			detail: { reason: description, by: labelOf(by) },
		});
	});
	core.settings.forget();
}
