const ORDINARY_BYTES = 1024 * 1024;

/** What one request holds. Disposing of it gives that back. */
export interface Share extends Disposable {
	/** Throws if there is no room for that much more. */
	take(bytes: number): void;
}

/** Bounds the bytes of all bodies in hand. While it is judged, one takes about five times its size. */
export class BodyBudget {
	private inHand = 0;

	constructor(
		private readonly maxBodyBytes: number,
		private readonly noRoom: () => Error,
	) {}

	share(): Share {
		let own = 0;
		const release = (): void => {
			this.inHand -= own;
			own = 0;
		};
		const take = (bytes: number): void => {
			// Large bodies leave some room, so that ordinary requests go on.
			const limit = this.maxBodyBytes * (own + bytes > ORDINARY_BYTES ? 1.5 : 2);
			// One body alone is bounded by its own limit.
			if (this.inHand > own && this.inHand + bytes > limit) {
				release();
				throw this.noRoom();
			}
			this.inHand += bytes;
			own += bytes;
		};
		return { take, [Symbol.dispose]: release };
	}
}
