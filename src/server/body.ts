import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { MAX_BODY_BYTES } from '../client/http/wire';
import { BodyBudget, type Share } from '../common/body-budget';
import { FirewallError } from '../common/errors';
import { parseJson } from '../common/json';
import { readBody, type BodyRules } from '../common/read-body';
import { InvalidField, RateLimited } from './errors';

const decoder = new TextDecoder();

const RULES: BodyRules = {
	maxBytes: MAX_BODY_BYTES,
	tooLarge: () =>
		new FirewallError(
			'too_large',
			`The request is larger than ${MAX_BODY_BYTES / 2 ** 20} MB. Send fewer or smaller items at once.`,
		),
	broken: () => new FirewallError('bad_request', 'The request was cut off. Send it again.'),
};

/** Not `unavailable`: one caller's large requests must not let another's items fail open. */
export function newBodyBudget(): BodyBudget {
	const message = 'The server holds too many large requests at once. Try again.';
	return new BodyBudget(MAX_BODY_BYTES, () => new RateLimited(1, message));
}

export async function readText(incoming: IncomingMessage, share: Share): Promise<string> {
	if (Number(incoming.headers['content-length']) > MAX_BODY_BYTES) throw RULES.tooLarge();
	try {
		return decoder.decode(await readBody(incoming, RULES, share));
	} catch (error) {
		// A client that is still sending reads no answer until it has finished.
		incoming.resume();
		throw error;
	}
}

export function parseBody<Body>(text: string, schema: z.ZodType<Body>): Body {
	const value = parseJson(text);
	if (value === undefined)
		throw new FirewallError('bad_request', 'The body is not JSON. Send one JSON object, as UTF-8.');
	const { data, error } = schema.safeParse(value);
	if (error) throw new InvalidField(error);
	return data;
}
