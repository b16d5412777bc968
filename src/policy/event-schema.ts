import * as z from 'zod';
import { isJsonObject, type Json } from '../common/json';
import { EVENT_KINDS, type FirewallEvent } from './event';

// Parsed JSON is JSON, and the firewall checks its size and depth as it reads it.
const json = z.custom<Json>().optional();
const name = z.string().max(2048);
const names = z.array(name).max(10_000).optional();

/** An event that arrives as JSON. Unknown fields are dropped. */
export const eventSchema = z.object({
	kind: z.enum(EVENT_KINDS),
	text: z.string().optional(),
	args: json,
	carried: json,
	tool: name.optional(),
	agent: name.optional(),
	session: name.optional(),
	singleRun: z.boolean().optional(),
	otherSessions: z.array(name).optional(),
	surface: name.optional(),
	cwd: name.optional(),
	destination: name.optional(),
	purpose: name.optional(),
	id: z.string().optional(),
	scope: name.optional(),
	otherScopes: z.array(name).optional(),
	mask: z
		.object({
			types: z.union([z.enum(['secrets', 'structured', 'all']), z.array(name)]).optional(),
			alwaysFields: names,
			knownTokens: names,
			stripHidden: z.boolean().optional(),
			returnValues: z.boolean().optional(),
			memories: z.array(name).max(10).optional(),
		})
		.optional(),
	restore: z.boolean().optional(),
	knownValues: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
	onlyFields: names,
	author: z.enum(['system', 'user']).optional(),
	userInput: json,
	callerRules: z
		.array(z.object({ id: name, action: z.enum(['block', 'review']), reason: name }))
		.max(100)
		.optional(),
	review: z
		.object({
			callbackUrl: name.optional(),
			passOnRepeat: z.boolean().optional(),
			skip: z.boolean().optional(),
		})
		.optional(),
	observe: z.boolean().optional(),
}) satisfies z.ZodType<FirewallEvent>;

/** Content under another name, such as `arguments`, would be dropped and the event allowed unscanned. */
export function refusingStrayContent<Event>(schema: z.ZodType<Event>): z.ZodType<Event> {
	return z.preprocess((event, context) => {
		const isEmpty = isJsonObject(event) && event.args === undefined && event.text === undefined;
		if (isEmpty && Object.keys(event).some((name) => !Object.hasOwn(eventSchema.shape, name))) {
			context.addIssue({
				code: 'custom',
				message:
					'The event has an unknown field, and neither "args" nor "text". Put its content in one of those',
			});
		}
		return event;
	}, schema);
}
