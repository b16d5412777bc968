import type { Json } from '../../common/json';
import { ProxyError } from '../proxy-error';
import type { Frame } from '../wire/framing';

type Entry<Call> = { call: Call } | { frames: () => Frame[] | Promise<Frame[]> };

/**
 * Keeps a stream of numbered blocks in order while its calls are held. Calls that follow each other
 * are judged together, so that a reviewer sees them at once and they share one wait.
 */
export class CallQueue<Call> {
	private readonly open = new Map<Json | undefined, Call>();
	private entries: Array<Entry<Call>> = [];

	/** `settle` judges the calls, and gives for each the frames of the call or of its refusal. */
	constructor(private readonly settle: (calls: Call[]) => Promise<Frame[][]>) {}

	hold(index: Json | undefined, call: Call): void {
		this.open.set(index, call);
		this.entries.push({ call });
	}

	held(index: Json | undefined): Call | undefined {
		return this.open.get(index);
	}

	close(index: Json | undefined): void {
		this.open.delete(index);
	}

	closeAll(): void {
		this.open.clear();
	}

	/** Passes other frames on, after the calls before them. They are made once those are settled. */
	async pass(frames: () => Frame[] | Promise<Frame[]>): Promise<Frame[]> {
		if (!this.entries.length) return frames();
		this.entries.push({ frames });
		if (this.open.size) return [];

		const entries = this.entries.splice(0);
		const settled = await this.settle(
			entries.flatMap((entry) => ('call' in entry ? [entry.call] : [])),
		);
		const groups: Frame[][] = [];
		let calls = 0;
		for (const entry of entries)
			groups.push('call' in entry ? settled[calls++] : await entry.frames());
		return groups.flat();
	}

	/** The provider has reported an error: nothing that is held will be released. */
	abandon(error: Frame): Frame[] {
		this.closeAll();
		this.entries = [];
		return [error];
	}

	end(): Frame[] {
		if (this.entries.length) throw ProxyError.streamCut();
		return [];
	}
}
