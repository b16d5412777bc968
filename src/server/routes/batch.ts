import * as z from 'zod';
import {
	batchReply,
	CONTENT_PARTS,
	MAX_BATCH_EVENTS,
	PATHS,
	SHARED_LISTS,
	type WireVerdict,
} from '../../client/http/wire';
import { FirewallError } from '../../common/errors';
import type { FirewallEvent } from '../../policy/event';
import { eventSchema, refusingStrayContent } from '../../policy/event-schema';
import { failedVerdict, type Verdict } from '../../policy/verdict';
import { InvalidField } from '../errors';
import { route } from '../route';
import { checkSignature } from '../signatures';

const listOrPosition = z
	.union([z.int().nonnegative(), z.array(z.string())])
	.optional()
	.describe('A list, or the position of one in `lists`.');

const sentEvent = eventSchema.extend({
	otherScopes: listOrPosition,
	otherSessions: listOrPosition,
});

const checkedEvent = refusingStrayContent(sentEvent);

const batchOf = <Event>(
	event: z.ZodType<Event>,
): z.ZodType<{ events: Event[]; lists?: string[][] }> =>
	z.object({
		events: z.array(event).max(MAX_BATCH_EVENTS),
		lists: z.array(z.array(z.string())).optional(),
	});

export const batchRoute = route({
	path: PATHS.batch,
	summary: 'Judge events. One that is not valid is blocked, and the others are judged.',
	access: 'agent',
	body: batchOf(z.unknown()),
	documentedBody: batchOf(sentEvent),
	reply: batchReply,
	async handle(call, { identities, judge }) {
		const { body, caller } = call;
		const refusalFor = await checkSignature(PATHS.batch, call, identities);
		const read = body.events.map((sent) => {
			const event = readEvent(sent, body.lists ?? []);
			if (event instanceof FirewallError) return event;
			return refusalFor(caller.agent ?? event.agent) ?? event;
		});
		const verdicts = await judge(
			read.filter((event): event is FirewallEvent => !(event instanceof FirewallError)),
			caller,
		);
		// With nothing recorded, the client should hear of a failing server, and try another replica.
		if (verdicts[0]?.error?.code === 'store')
			throw new FirewallError('store', verdicts[0].error.message);
		let next = 0;
		return {
			verdicts: read.map((event) =>
				event instanceof FirewallError
					? failedVerdict(event)
					: withoutUnchanged(verdicts[next++], event),
			),
		};
	},
});

function readEvent(sent: unknown, lists: string[][]): FirewallEvent | FirewallError {
	const { data: event, error } = checkedEvent.safeParse(sent);
	if (error) return new InvalidField(error);
	for (const name of SHARED_LISTS) {
		const position = event[name];
		if (typeof position !== 'number') continue;
		// The firewall does a list's work once for all events that share the very same array.
		event[name] = lists[position];
		if (!event[name])
			return new FirewallError('bad_request', `The field ${name} names no entry of lists.`);
	}
	event.surface ??= 'api';
	return event as FirewallEvent;
}

function withoutUnchanged(verdict: Verdict, event: FirewallEvent): WireVerdict {
	const wire: WireVerdict = verdict;
	for (const part of CONTENT_PARTS) {
		if (verdict[part] === undefined || verdict[part] !== event[part]) continue;
		wire[part] = undefined;
		(wire.unchanged ??= []).push(part);
	}
	return wire;
}
