import * as z from 'zod';
import { EVENT_KINDS } from './event';
import { eventSchema } from './event-schema';
import { suggestion } from './nearest';
import { BUILTIN_RULE_IDS } from './rules';

const text = z.string().trim().min(1, 'must not be empty');
/** Names and numbers such as `session: 42` are text to the firewall. */
const name = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text);

function oneOf<const Choices extends readonly [string, ...string[]]>(
	choices: Choices,
): z.ZodType<Choices[number]> {
	const normalise = (value: unknown): unknown =>
		// YAML 1.1 tools save `off` as false.
		value === false ? 'off' : typeof value === 'string' ? value.trim().toLowerCase() : value;
	return z.preprocess(normalise, z.enum(choices, `must be one of: ${choices.join(', ')}`));
}

/** One value may stand for a list of one. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodOptional<z.ZodType<Item[]>> {
	return z
		.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item))
		.optional();
}

const webUrl = text.refine(
	(url) => /^https?:\/\//i.test(url) && URL.canParse(url),
	'must be an http:// or https:// URL',
);

const rule = z.strictObject({
	id: name.refine((id) => /^[\w.-]{1,64}$/.test(id), 'may hold letters, digits, ".", "_" and "-"'),
	when: z.preprocess((value) => (typeof value === 'boolean' ? String(value) : value), text),
	action: oneOf(['block', 'review', 'allow']),
	reason: text.optional(),
	on: listOf(oneOf(EVENT_KINDS)).refine((kinds) => kinds?.length !== 0, 'must name a kind'),
	severity: oneOf(['low', 'medium', 'high', 'critical']).optional(),
});

const names = z.strictObject({ allow: listOf(name), deny: listOf(name) }).optional();

const section = {
	builtin: z
		.record(z.string(), oneOf(['block', 'review', 'off']))
		.superRefine((settings, context) => {
			for (const id of Object.keys(settings).filter((key) => !BUILTIN_RULE_IDS.has(key))) {
				context.addIssue({
					code: 'custom',
					path: [id],
					message: `is not a built-in rule (${suggestion(id, BUILTIN_RULE_IDS, 'docs/rules.md lists them')})`,
				});
			}
		})
		.optional(),
	rules: listOf(rule),
	tools: names,
	hosts: names,
};

const exception = z.strictObject({
	rule: name,
	tool: name.optional(),
	agent: name.optional(),
	session: name.optional(),
	/** The trail's keyed hash of one exact content. */
	content: name.optional(),
	expires: text
		.overwrite((time) => time.replace(/^(\d{4})[/.](\d\d)[/.](\d\d)/, '$1-$2-$3'))
		.refine(
			(time) => /^\d{4}-\d\d-\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
			'must begin with the year, as in 2027-03-31 or 2027-03-31T18:00:00Z',
		)
		.optional(),
	reason: text.optional(),
});

export const policyTestSchema = z.strictObject({
	...eventSchema.pick({
		text: true,
		args: true,
		tool: true,
		agent: true,
		session: true,
		cwd: true,
		destination: true,
		purpose: true,
	}).shape,
	kind: oneOf(EVENT_KINDS).default('tool_call'),
	name: name.optional(),
	expect: oneOf(['allow', 'block', 'review']),
	rule: name.optional(),
});

export const policySchema = z.strictObject({
	mode: oneOf(['enforce', 'observe']).optional(),
	...section,
	agents: z.record(z.string(), z.strictObject(section)).optional(),
	exceptions: listOf(exception),
	tests: listOf(policyTestSchema),
	data: z
		.strictObject({
			patterns: listOf(z.strictObject({ type: text, pattern: z.string().min(1) })),
			leave_alone: listOf(name),
			token_days: z.number().positive().max(3650).optional(),
		})
		.optional(),
	mask: z.strictObject({ proxy: oneOf(['secrets', 'structured', 'all']).optional() }).optional(),
	destinations: z.strictObject({ trusted: listOf(name), trusted_fields: listOf(name) }).optional(),
	shell: z.strictObject({ wrappers: listOf(name) }).optional(),
	review: z
		.strictObject({
			expires_hours: z
				.number()
				.positive()
				.max(24 * 365)
				.optional(),
			callback_urls: listOf(webUrl),
			origins: z.record(webUrl, webUrl).optional(),
		})
		.optional(),
	notify: z
		.preprocess(
			(value) => (typeof value === 'string' ? { url: value } : value),
			z.strictObject({ url: webUrl, blocks: z.boolean().optional() }),
		)
		.optional(),
});

export type PolicyDocument = z.infer<typeof policySchema>;
export type PolicySection = Pick<PolicyDocument, keyof typeof section>;
export type RuleDocument = z.infer<typeof rule>;
export type Exception = z.infer<typeof exception>;
export type PolicyTest = z.infer<typeof policyTestSchema>;
