import { FirewallError } from '../../common/errors';
import { idSequence } from '../../common/ids';
import { jsonText } from '../../common/json-text';
import type { Work } from '../../common/work';
import { ContentTree, MAX_CONTENT_BYTES } from '../../detect/content-tree';
import type { FirewallEvent } from '../../policy/event';
import { MAX_BODY_BYTES, SHARED_LISTS } from './wire';

const EVENTS_PER_REQUEST = 1000;
// Under the 1 MB that reverse proxies allow unless they are told otherwise.
const BYTES_PER_REQUEST = 900_000;

export interface Batch {
	/** Where its events stand among all. */
	positions: number[];
	body: string;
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
	text: string;
	/** The shared lists that this event is the first to name. */
	newLists: string[][];
	bytes: number;
}

class Draft {
	readonly positions: number[] = [];
	private readonly texts: string[] = [];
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
		const text = writtenOut(sent);
		let bytes = text ? Buffer.byteLength(text) + 1 : Infinity;
		// Reading it as the server would throws the server's refusal, and saves the upload.
		if (bytes > MAX_CONTENT_BYTES) yield* new ContentTree(event).read();
		if (newLists.length) bytes += Buffer.byteLength(jsonText(newLists));
		if (!text || bytes > MAX_BODY_BYTES - BYTES_PER_REQUEST) {
			throw new FirewallError(
				'too_large',
				'The item is too large or too deeply nested to be sent to the server. Split it into smaller items.',
			);
		}
		return { text, newLists, bytes };
	}

	hasRoomFor({ bytes }: Packed): boolean {
		const count = this.positions.length;
		return count === 0 || (count < EVENTS_PER_REQUEST && this.bytes + bytes <= BYTES_PER_REQUEST);
	}

	add(position: number, { text, newLists, bytes }: Packed): void {
		this.positions.push(position);
		this.texts.push(text);
		for (const list of newLists) this.lists.set(list, this.lists.size);
		this.bytes += bytes;
	}

	finish(): Batch {
		const lists = jsonText([...this.lists.keys()]);
		return {
			positions: this.positions,
			body: `{"lists":${lists},"events":[${this.texts.join(',')}]}`,
		};
	}
}

/** Undefined for a value that contains itself or is nested beyond the stack. */
function writtenOut(value: unknown): string | undefined {
	try {
		return jsonText(value);
	} catch {
		return undefined;
	}
}
