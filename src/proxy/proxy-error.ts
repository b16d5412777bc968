import { toFirewallError } from '../common/errors';
import { SIGN } from '../conversation';

/** A refusal or failure that the client gets in its provider's shape. It quotes no content. */
export class ProxyError extends Error {
	override readonly name = 'ProxyError';

	constructor(
		readonly status: number,
		message: string,
	) {
		super(message.startsWith(SIGN) ? message : `${SIGN} ${message}`);
	}

	static streamCut(): ProxyError {
		return new ProxyError(502, "The provider's reply broke off before its end. Try again.");
	}

	static from(error: unknown): ProxyError {
		return error instanceof ProxyError
			? error
			: new ProxyError(503, toFirewallError(error).message);
	}
}
