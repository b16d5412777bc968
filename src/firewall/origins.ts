import { finishInTurns, type Work } from '../common/work';
import { ContentTree } from '../detect/content-tree';
import { findIdentifiers } from '../detect/identifiers';
import type { FirewallEvent } from '../policy/event';
import type { Facts } from '../policy/facts';
import type { Destination } from '../policy/origins/destinations';
import { Seen, sightingsOf, type Sighting } from '../policy/origins/sightings';
import { bulkInsert, inGroups } from '../store/prepared';
import type { Queries } from '../store/store';
import type { OriginRow } from '../store/tables';
import type { Keyring } from './keyring';
import type { TokenValue } from './vault/vault';
import type { Reading } from './workspace';

/** What one event taught: a sighting's character and a keyed hash for each destination. */
export interface Memory {
	session: string;
	/** The tool whose result it was, as the trail names it. */
	source: string;
	marks: string;
}

type StoredMarks = [source: string, marks: string][];

const insertOrigins = bulkInsert('origins');
const sessionKeyOf = (keyring: Keyring, session: string): string =>
	keyring.mark(`session ${session}`);

export function* marksOf(keyring: Keyring, sightings: Map<string, Sighting>): Work<string> {
	let marks = '';
	let steps = 0;
	for (const [key, sighting] of sightings) {
		marks += sighting + keyring.mark(key);
		if (++steps % 2048 === 0) yield;
	}
	return marks;
}

/** One row for each session, numbered by a trail record of the same transaction. */
export function saveMemories(
	db: Queries,
	keyring: Keyring,
	memories: Memory[],
	seq: number,
	expiresAt: number,
): Promise<void> {
	const bySession = new Map<string, StoredMarks>();
	for (const { session, source, marks } of memories) {
		const stored = bySession.get(session) ?? bySession.set(session, []).get(session)!;
		if (stored.at(-1)?.[0] === source) stored.at(-1)![1] += marks;
		else stored.push([source, marks]);
	}
	const rows = Array.from(bySession, ([session, stored]): OriginRow => ({
		scope: sessionKeyOf(keyring, session),
		seq,
		marks: JSON.stringify(stored),
		expires_at: expiresAt,
	}));
	return insertOrigins(db, rows);
}

/** Answers, for the calls of one batch, where their destinations came from. */
export class OriginLookup {
	private readonly loaded = new Map<string, StoredMarks>();
	private readonly unsaved: Memory[] = [];

	constructor(private readonly workspace: Reading) {}

	/** An earlier event of the same batch. */
	add(memory: Memory): void {
		this.unsaved.push(memory);
	}

	async firstUntrusted(
		event: FirewallEvent,
		destinations: Destination[],
		restored: Map<string, TokenValue>,
	): Promise<Facts['untrustedDestination']> {
		const history = await this.historyOf(
			[...new Set([event.session, ...(event.otherSessions ?? [])])].filter(
				(session): session is string => !!session,
			),
		);
		if (!history.length) return undefined;
		const { keyring } = this.workspace;
		if (event.userInput !== undefined)
			history.push(['', await finishInTurns(userMarks(keyring, event))]);

		// The user's words may have been tokenized before the firewall saw them.
		const tokenOf = new Map(
			[...restored].flatMap(([token, value]) =>
				findIdentifiers(String(value)).map(({ key }) => [key, token]),
			),
		);
		for (const { path, keys, link } of destinations) {
			if (link && history.some(([, marks]) => marks.includes(keyring.mark(link)))) continue;
			// The most exact name that was seen at all decides.
			const origin = keys
				.map((key) =>
					originOf(
						history,
						[key, tokenOf.get(key) ?? key].map((name) => keyring.mark(name)),
					),
				)
				.find((found) => found !== undefined);
			if (origin) return { path, source: origin };
		}
		return undefined;
	}

	private async historyOf(sessions: string[]): Promise<StoredMarks> {
		const { store, keyring } = this.workspace;
		const cacheKey = JSON.stringify(sessions);
		if (!this.loaded.has(cacheKey)) {
			const rows: Pick<OriginRow, 'seq' | 'marks'>[] = [];
			for (const group of inGroups(sessions.map((session) => sessionKeyOf(keyring, session)))) {
				const found = await store?.read((db) =>
					db.selectFrom('origins').select(['seq', 'marks']).where('scope', 'in', group).execute(),
				);
				for (const row of found ?? []) rows.push(row);
			}
			this.loaded.set(
				cacheKey,
				rows.sort((a, b) => a.seq - b.seq).flatMap(({ marks }) => JSON.parse(marks) as StoredMarks),
			);
		}
		const unsaved = this.unsaved.filter(({ session }) => sessions.includes(session));
		return [
			...this.loaded.get(cacheKey)!,
			...unsaved.map(({ source, marks }): StoredMarks[number] => [source, marks]),
		];
	}
}

function* userMarks(keyring: Keyring, { userInput }: FirewallEvent): Work<string> {
	const tree = yield* new ContentTree({ args: userInput }).read();
	return yield* marksOf(
		keyring,
		yield* sightingsOf({ kind: 'prompt' }, { tree, stripped: new Map() }),
	);
}

/** The untrusted source, an empty text if the destination is trusted, or undefined if it was never seen. */
function originOf(history: StoredMarks, hashes: string[]): string | undefined {
	let origin: string | undefined;
	let inspected = false;
	for (const [source, marks] of history) {
		const has = (sighting: Sighting): boolean =>
			hashes.some((hash) => marks.includes(sighting + hash));
		if (has(Seen.trusted)) return '';
		if (!inspected && has(Seen.inspected)) {
			inspected = true;
			origin = `content that passed Inspect Response${source && ` (${source})`}`;
		}
		// After Inspect Response, the "user" may be that same content arriving as a message.
		if (!inspected && has(Seen.byUser)) return '';
		if (has(Seen.inToolResult))
			origin ??= source ? `the result of the tool "${source}"` : 'a tool result';
	}
	return origin;
}
