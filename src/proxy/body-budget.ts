import { ProxyError } from './proxy-error';
import { MAX_BODY_BYTES } from './wire/http';

// While it is screened, a body takes about five times its size in memory.
const MAX_BYTES_IN_HAND = 2 * MAX_BODY_BYTES;
// Large bodies leave this much, so that ordinary requests go on.
const RESERVED_BYTES = MAX_BODY_BYTES / 2;
const ORDINARY_BYTES = 1024 * 1024;

export interface Share {
	/** Throws if the proxy cannot hold that much more. */
	take(bytes: number): void;
	release(): void;
}

/** Bounds the bytes of all bodies that the proxy holds at one time. */
export class BodyBudget {
	private inHand = 0;

	share(): Share {
		let own = 0;
		const release = (): void => {
			this.inHand -= own;
			own = 0;
		};
		const take = (bytes: number): void => {
			const limit = MAX_BYTES_IN_HAND - (own + bytes > ORDINARY_BYTES ? RESERVED_BYTES : 0);
			// One body alone is bounded by its own limit.
			if (this.inHand > own && this.inHand + bytes > limit) {
				release();
				throw new ProxyError(503, 'The proxy holds too many large messages at once. Try again.');
			}
			this.inHand += bytes;
			own += bytes;
		};
		return { take, release };
	}
}
