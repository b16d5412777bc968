import { setImmediate as nextTurn } from 'node:timers/promises';
import { COST_OF_A_VALUE, finishInTurns, isPauseDue, type Work } from '../common/work';
import { ContentTree } from '../detect/content-tree';
import { findIdentifiers } from '../detect/identifiers';
import type { FirewallEvent } from '../policy/event';
import type { Facts } from '../policy/facts';
import type { Destination } from '../policy/origins/destinations';
import { Seen, sightingsOf, type Sighting } from '../policy/origins/sightings';
import { bulkInsert, inGroups } from '../store/prepared';
import type { Queries } from '../store/store';
import type { OriginRow } from '../store/tables';
import { MARK_LENGTH, type Keyring } from './keyring';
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

const NO_SESSIONS: string[] = [];
const insertOrigins = bulkInsert('origins');
const sessionKeyOf = (keyring: Keyring, session: string): string =>
	keyring.mark(`session ${session}`);

export function* marksOf(keyring: Keyring, sightings: Map<string, Sighting>): Work<string> {
	let marks = '';
	for (const [key, sighting] of sightings) {
		marks += sighting + keyring.mark(key);
		if (isPauseDue(COST_OF_A_VALUE)) yield;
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
		const stored = bySession.getOrInsert(session, []);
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

/** One sighting of a destination. */
interface Sight {
	order: number;
	sighting: string;
	session: string;
	source: string;
}

/** Answers, for the calls of one batch, where their destinations came from. */
export class OriginLookup {
	private readonly sightsByMark = new Map<string, Sight[]>();
	private readonly loadedSessions = new Set<string>();
	// The events of a batch share one list of other sessions, which can be long.
	private readonly sessionSets = new Map<string[], Set<string>>();
	private readonly unindexed: Memory[] = [];
	private nextOrder = 2 ** 52;

	constructor(private readonly workspace: Reading) {}

	/** An earlier event of the same batch. */
	add(memory: Memory): void {
		this.unindexed.push(memory);
	}

	async firstUntrusted(
		{ session = '', otherSessions = NO_SESSIONS, userInput }: FirewallEvent,
		destinations: Destination[],
		restored: Map<string, TokenValue>,
	): Promise<Facts['untrustedDestination']> {
		const { keyring } = this.workspace;
		if (!this.sessionSets.has(otherSessions)) {
			this.sessionSets.set(otherSessions, new Set(otherSessions));
			await this.load(otherSessions);
		}
		await this.load([session]);
		await finishInTurns(
			this.index(
				this.unindexed.splice(0).map((memory) => ({ ...memory, order: this.nextOrder++ })),
			),
		);
		const others = this.sessionSets.get(otherSessions)!;
		const sightsOf = (key: string): Sight[] =>
			(this.sightsByMark.get(keyring.mark(key)) ?? []).filter(
				(sight) => sight.session === session || others.has(sight.session),
			);

		// The user's words may have been tokenized before the firewall saw them.
		const tokenOf = new Map(
			[...restored].flatMap(([token, value]) =>
				findIdentifiers(String(value)).map(({ key }) => [key, token]),
			),
		);
		let userWords: Map<string, Sighting> | undefined;
		for (const { path, keys, link } of destinations) {
			if (link && sightsOf(link).length) continue;
			for (const key of keys) {
				const names = [key, tokenOf.get(key) ?? []].flat();
				const sights = names.flatMap(sightsOf).sort((a, b) => a.order - b.order);
				if (!sights.length) continue;
				userWords ??= await finishInTurns(wordsOfUser(userInput));
				const source = untrustedSource(
					sights,
					names.some((name) => userWords!.has(name)),
				);
				if (source) return { path, source };
				// The most exact name that was seen at all decides.
				break;
			}
		}
		return undefined;
	}

	private async load(sessions: string[]): Promise<void> {
		const { store, keyring } = this.workspace;
		for (const group of inGroups(sessions.filter((session) => !this.loadedSessions.has(session)))) {
			const sessionOf = new Map(group.map((session) => [sessionKeyOf(keyring, session), session]));
			const rows = await store?.read((db) =>
				db
					.selectFrom('origins')
					.selectAll()
					.where('scope', 'in', [...sessionOf.keys()])
					.execute(),
			);
			const memories = (rows ?? []).flatMap(({ scope, seq, marks }) =>
				(JSON.parse(marks) as StoredMarks).map(([source, marks], index, all) => ({
					session: sessionOf.get(scope)!,
					source,
					marks,
					order: seq + index / all.length,
				})),
			);
			await finishInTurns(this.index(memories));
			for (const session of group) this.loadedSessions.add(session);
			if (sessions.length > group.length) await nextTurn();
		}
	}

	private *index(memories: (Memory & { order: number })[]): Work<void> {
		for (const { session, source, marks, order } of memories) {
			for (let at = 0; at < marks.length; at += MARK_LENGTH + 1) {
				const mark = marks.slice(at + 1, at + 1 + MARK_LENGTH);
				this.sightsByMark
					.getOrInsert(mark, [])
					.push({ order, sighting: marks[at], session, source });
				if (isPauseDue(COST_OF_A_VALUE)) yield;
			}
		}
	}
}

function* wordsOfUser(userInput: FirewallEvent['userInput']): Work<Map<string, Sighting>> {
	const tree = yield* new ContentTree({ args: userInput }).read();
	return yield* sightingsOf({ kind: 'prompt' }, { tree, stripped: new Map() });
}

/** Where a destination came from, unless something trustworthy has named it too. */
function untrustedSource(sights: Sight[], inUserInput: boolean): string | undefined {
	if (sights.some(({ sighting }) => sighting === Seen.trusted)) return undefined;
	// After Inspect Response, the "user" may be that same content arriving as a message.
	const first = sights.find(
		({ sighting }) => sighting === Seen.byUser || sighting === Seen.inspected,
	);
	if (first?.sighting === Seen.inspected)
		return `content that passed Inspect Response${first.source && ` (${first.source})`}`;
	if (first || inUserInput) return undefined;
	return sights[0].source ? `the result of the tool "${sights[0].source}"` : 'a tool result';
}
