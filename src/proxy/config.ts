import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import * as z from 'zod';

import { FirewallError } from '../common/errors';
import { parseJson } from '../common/json';
import { PROXY_FILE } from '../firewall/home';

const name = z.string().trim().min(1);
// Else an entry named "OpenAI" would be passed over for the built-in one.
const upstreamName = name.toLowerCase();

const upstreamSchema = z.strictObject({
	base_url: name.refine(
		(url) => URL.canParse(url) && /^https?:\/\/[^/@?#]+[^?#]*$/i.test(url),
		'Give an http or https origin with an optional path, such as "http://127.0.0.1:11434"',
	),
	api_key_env: name
		.regex(/^[a-z_]\w*$/i, 'Give the name of an environment variable, not the key')
		.nullish(),
	/** Sign with SigV4, with the AWS keys of the environment. */
	aws_region: name.optional(),
	/** Send an OAuth token of this Google service account. */
	service_account_file: name.optional(),
});

const configSchema = z.strictObject({
	default_upstream: upstreamName.optional(),
	upstreams: z.record(upstreamName, upstreamSchema).default({}),
	keys: z
		.record(name, z.strictObject({ subject: name, upstream: upstreamName.optional() }))
		.default({}),
	review_wait_seconds: z.number().min(0).max(3600).default(30),
});

export type UpstreamConfig = z.infer<typeof upstreamSchema>;
export type ProxyConfig = z.infer<typeof configSchema>;

export const BUILT_IN_UPSTREAMS: Record<string, UpstreamConfig> = {
	openai: { base_url: 'https://api.openai.com', api_key_env: 'OPENAI_API_KEY' },
	anthropic: { base_url: 'https://api.anthropic.com', api_key_env: 'ANTHROPIC_API_KEY' },
	google: { base_url: 'https://generativelanguage.googleapis.com', api_key_env: 'GEMINI_API_KEY' },
};

export async function readConfig(home: string): Promise<ProxyConfig> {
	const file = join(home, PROXY_FILE);
	const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
		if (error.code === 'ENOENT') return undefined;
		throw new FirewallError('configuration', `${file} cannot be read (${error.code}).`);
	});
	if (!bytes) return parseConfig({}, file);
	const text = new TextDecoder().decode(bytes);
	const document = parseJson(text.trim());
	if (document !== undefined) return parseConfig(document, file);
	// An empty file is more likely a failed save than a wish for no keys.
	if (!text.trim()) throw new FirewallError('configuration', `${file} is empty. Put {} in it.`);
	const { syntaxFaultOf } = await import('../common/json-syntax');
	throw new FirewallError(
		'configuration',
		`${file} is not valid JSON in UTF-8: ${syntaxFaultOf(text, { disallowComments: true })}. Look for a comment, a trailing comma or a missing quote.`,
	);
}

export function parseConfig(document: unknown, file = PROXY_FILE): ProxyConfig {
	const refuse = (problem: string): never => {
		throw new FirewallError('configuration', `${file}: ${problem}.`);
	};
	const { data: config, error } = configSchema.safeParse(document);
	if (!config) {
		const [{ path, message }] = error.issues;
		const shown = path.map((step, depth) => (path[0] === 'keys' && depth === 1 ? '<key>' : step));
		return refuse(path.length ? `at ${shown.join('.')}: ${message}` : message);
	}

	const known = Object.keys({ ...BUILT_IN_UPSTREAMS, ...config.upstreams });
	const used = [config.default_upstream, ...Object.values(config.keys).map((key) => key.upstream)];
	const unknown = used.find((upstream) => upstream && !known.includes(upstream));
	if (unknown)
		refuse(`there is no upstream "${unknown}". Add it, or use one of ${known.join(', ')}`);
	return config;
}
