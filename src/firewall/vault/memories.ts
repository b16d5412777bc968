import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { HOUR_MS, MINUTE_MS } from '../../common/time';
import { finishInTurns, type Work } from '../../common/work';
import type { ContentTree } from '../../detect/content-tree';
import { buildLiteralFinder, type LiteralFinder } from '../../detect/literals';
import { findInSlices } from '../../detect/slices';
import { prepared } from '../../store/prepared';
import type { Case } from '../judge/case';
import { scopeOf } from '../judge/read';
import { forEachCase } from '../judge/steps';
import type { Keyring } from '../keyring';
import type { Reading } from '../workspace';
import type { TokenMint } from './mint';
import { scopeKeyOf, VaultReader, type TokenValue, type VaultEntry } from './vault';

// A chat memory may keep a restored reply, and drop the message whose words gave a password away.
// So restored values are kept in a vault scope of their own, under ids that rise with time.

const VALUES_PER_MEMORY = 500;
const CACHED_CHARACTERS = 4_000_000;
const ENTRY_OVERHEAD = 200;
// Another process may commit an entry well after it made its id.
const LATE_MS = 2 * MINUTE_MS;

type Entry = [type: string, value: TokenValue];

interface Memory {
	/** By id, newest first. */
	entries: Map<string, Entry>;
	readAt: number;
	find?: LiteralFinder;
}

const caches = new WeakMap<Keyring, LRUCache<string, Memory>>();
const idAt = (time: number): string => Math.max(time, 0).toString(16).padStart(12, '0');

const idsAfter = prepared((db, scope: string, after: string, limit: number) =>
	db
		.selectFrom('vault')
		.select('token')
		.where('scope', '=', scope)
		.where('token', '>', after)
		.orderBy('token', 'desc')
		.limit(limit),
);

/** Serves `mask.memories`: saves an event's known values, or finds saved ones in its content. */
export async function consultMemories(
	cases: Case[],
	workspace: Reading,
	mint: TokenMint,
): Promise<void> {
	const askersByScope = new Map<string, Case[]>();
	for (const current of cases) {
		for (const name of current.verdict ? [] : (current.event.mask?.memories ?? [])) {
			const scope = `memory ${JSON.stringify([current.event.agent, name])}`;
			askersByScope.getOrInsert(scope, []).push(current);
		}
	}

	for (const [scope, askers] of askersByScope) {
		const memory = await readMemory(workspace, scope);
		const scopeKey = scopeKeyOf(workspace.keyring, scope);
		await finishInTurns(
			forEachCase(askers, function* ({ event, tree, masked }) {
				for (const entry of unsaved(event.knownValues ?? {}, memory, scopeKey))
					mint.entries.push(entry);
				if (!masked?.values || !memory.entries.size) return;
				const tokenFor = mint.forScope(event.agent ?? '', scopeOf(event));
				for (const [type, value] of yield* entriesIn(tree, memory))
					masked.values[tokenFor(type, value)] = value;
			}),
		);
	}
}

/** A value that keeps coming up is saved again each hour, so that it stays among the newest. */
function* unsaved(
	values: Record<string, TokenValue>,
	{ entries }: Memory,
	scopeKey: string,
): Generator<VaultEntry> {
	const hourAgo = idAt(Date.now() - HOUR_MS);
	let recent: Set<TokenValue> | undefined;
	for (const [token, value] of Object.entries(values)) {
		recent ??= new Set([...entries].flatMap(([id, [, saved]]) => (id > hourAgo ? saved : [])));
		const entry: Entry = [token.slice('tok_'.length, token.lastIndexOf('_')), value];
		if (!recent.has(value))
			yield [scopeKey, idAt(Date.now()) + randomUUID(), JSON.stringify(entry)];
	}
}

function* entriesIn(tree: ContentTree, memory: Memory): Work<Entry[]> {
	const entries = [...memory.entries.values()];
	const find = (memory.find ??= yield* buildLiteralFinder(entries.map(([, value]) => `${value}`)));
	const pieces = new Set<string>();
	for (const { text } of tree.leaves) {
		for (const { start, end } of yield* findInSlices(text, find))
			pieces.add(text.slice(start, end));
	}
	// Values that overlap are found as one piece.
	const found = [...pieces].join('\n');
	return found ? entries.filter(([, value]) => found.includes(`${value}`)) : [];
}

/** Asks the store each time, as any process may have added to it, but opens only what is new. */
async function readMemory(workspace: Reading, scope: string): Promise<Memory> {
	const { store, keyring } = workspace;
	const cache = caches.getOrInsertComputed(keyring, createCache);
	const known: Memory = cache.get(scope) ?? { entries: new Map(), readAt: 0 };
	const readAt = Date.now();
	const rows = await store?.read((db) =>
		idsAfter(db, scopeKeyOf(keyring, scope), idAt(known.readAt - LATE_MS), VALUES_PER_MEMORY),
	);
	const ids = (rows ?? []).map(({ token }) => token).filter((id) => !known.entries.has(id));
	if (!ids.length) return Object.assign(known, { readAt });

	const entries = [...known.entries];
	for (const [id, entry] of await new VaultReader(workspace).lookUp(scope, [], ids))
		entries.push([id, JSON.parse(`${entry}`) as Entry]);
	entries.sort(([a], [b]) => (a < b ? 1 : -1));
	const memory = { entries: new Map(entries.slice(0, VALUES_PER_MEMORY)), readAt };
	cache.set(scope, memory);
	return memory;
}

function createCache(): LRUCache<string, Memory> {
	return new LRUCache({
		maxSize: CACHED_CHARACTERS,
		ttl: HOUR_MS,
		sizeCalculation: ({ entries }) =>
			[...entries.values()].reduce(
				(size, [, value]) => size + `${value}`.length + ENTRY_OVERHEAD,
				ENTRY_OVERHEAD,
			),
	});
}
