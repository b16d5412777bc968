import { FirewallError } from '../../common/errors';
import { idSequence } from '../../common/ids';
import { jsonText, WRITE_AT_ONCE_BYTES, writeJson } from '../../common/json-text';
import type { Work } from '../../common/work';
import { ContentTree, MAX_CONTENT_BYTES } from '../../detect/content-tree';
import type { FirewallEvent } from '../../policy/event';
import { MAX_BODY_BYTES, SHARED_LISTS } from './wire';

const EVENTS_PER_REQUEST = 1000;
// Under the 1 MB that reverse proxies allow unless they are told otherwise.
const BYTES_PER_REQUEST = 900_000;

const COMMA = Buffer.from(',');
const END = Buffer.from(']}');

export interface Batch {
	/** Where its events stand among all. */
	positions: number[];
	body: Buffer;
}

/** Packs events into requests, in their order. One that cannot be sent goes to `refuse`. */
export function* packBatches(
	events: FirewallEvent[],
	refuse: (position: number, error: unknown) => void,
): Work<Batch[]> {
	const batches: Batch[] = [];
	const nextId = idSequence();
	let draft = new Draft();
	for (const [position, event] of events.entries()) {
		try {
			const named = { ...event, id: event?.id ?? nextId() };
			let packed = yield* draft.pack(named);
			if (!draft.hasRoomFor(packed)) {
				batches.push(draft.finish());
				draft = new Draft();
				packed = yield* draft.pack(named);
			}
			draft.add(position, packed);
		} catch (error) {
			refuse(position, error);
		}
		yield;
	}
	if (draft.positions.length) batches.push(draft.finish());
	return batches;
}

interface Packed {
	pieces: Buffer[];
	/** The shared lists that this event is the first to name. */
	newLists: string[][];
	bytes: number;
}

class Draft {
	readonly positions: number[] = [];
	private readonly pieces: Buffer[] = [];
	private readonly lists = new Map<string[], number>();
	private bytes = 0;

	*pack(event: FirewallEvent): Work<Packed> {
		const sent: Record<string, unknown> = { ...event, taskType: undefined };
		const newLists: string[][] = [];
		for (const name of SHARED_LISTS) {
			const list = event[name];
			if (!list) continue;
			if (list.length && !this.lists.has(list) && !newLists.includes(list)) newLists.push(list);
			sent[name] = list.length
				? (this.lists.get(list) ?? this.lists.size + newLists.indexOf(list))
				: undefined;
		}
		const pieces = yield* writtenOut(sent);
		let bytes = pieces.reduce((sum, piece) => sum + piece.length, 1);
		if (newLists.length) bytes += Buffer.byteLength(jsonText(newLists));
		if (!pieces.length || bytes > MAX_BODY_BYTES - BYTES_PER_REQUEST) {
			throw new FirewallError(
				'too_large',
				'The item is too large or too deeply nested to be sent to the server. Split it into smaller items.',
			);
		}
		return { pieces, newLists, bytes };
	}

	hasRoomFor({ bytes }: Packed): boolean {
		const count = this.positions.length;
		return count === 0 || (count < EVENTS_PER_REQUEST && this.bytes + bytes <= BYTES_PER_REQUEST);
	}

	add(position: number, { pieces, newLists, bytes }: Packed): void {
		if (this.positions.length) this.pieces.push(COMMA);
		this.positions.push(position);
		this.pieces.push(...pieces);
		for (const list of newLists) this.lists.set(list, this.lists.size);
		this.bytes += bytes;
	}

	finish(): Batch {
		const head = Buffer.from(`{"lists":${jsonText([...this.lists.keys()])},"events":[`);
		return { positions: this.positions, body: Buffer.concat([head, ...this.pieces, END]) };
	}
}

/** No pieces for a value that contains itself or is nested beyond the stack. */
function* writtenOut(event: object): Work<Buffer[]> {
	const tree = new ContentTree(event);
	let isLarge = false;
	try {
		isLarge = (yield* tree.read()).bytes > WRITE_AT_ONCE_BYTES;
	} catch (error) {
		// This is the server's own refusal, and saves the upload. Deep content is sent, to be recorded.
		if (tree.bytes > MAX_CONTENT_BYTES) throw error;
	}
	try {
		if (!isLarge) return [Buffer.from(jsonText(event))];
		const pieces: Buffer[] = [];
		yield* writeJson(event, (piece) => pieces.push(Buffer.from(piece)));
		return pieces;
	} catch {
		return [];
	}
}
