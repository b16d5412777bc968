import type { IncomingHttpHeaders } from 'node:http';

import { anthropic } from './formats/anthropic';
import { bedrock } from './formats/bedrock';
import { embeddings } from './formats/embeddings';
import type { Format } from './formats/format';
import { gemini } from './formats/gemini';
import { ollama } from './formats/ollama';
import { openAiChat, openAiCompletions } from './formats/openai-chat';
import { responses } from './formats/responses';
import { PROVIDERS, type Provider } from './providers';

export interface Route {
	provider: Provider;
	/** Left out where we do not know the route's body. */
	format?: Format;
	/** No model acts on the text, so it is masked and not judged. */
	maskOnly?: boolean;
}

const { openai, google } = PROVIDERS;
const maskOnly = true;

// Matched against the path's end: Azure, Vertex and compatible servers put more before it.
const ROUTES: Array<[RegExp, Route]> = [
	[/\/responses$/, { provider: openai, format: responses }],
	[/\/responses\/compact$/, { provider: openai, format: { ...responses, replies: undefined } }],
	[/\/responses\/input_tokens$/, { provider: openai, format: responses, maskOnly }],
	[/\/chat\/completions$/, { provider: openai, format: openAiChat }],
	[/\/completions$/, { provider: openai, format: openAiCompletions }],
	[/^\/api\/(chat|generate)$/, { provider: PROVIDERS.ollama, format: ollama }],
	[
		/^\/api\/(embed|embeddings|show)$/,
		{ provider: PROVIDERS.ollama, format: embeddings, maskOnly },
	],
	[/\/(embeddings|moderations)$/, { provider: openai, format: embeddings, maskOnly }],
	[
		/(^|\/v1)\/messages\/count_tokens$|\/anthropic\/models\/count-tokens:rawpredict$/,
		{ provider: PROVIDERS.anthropic, format: anthropic, maskOnly },
	],
	[
		/(^|\/v1)\/messages$|\/anthropic\/models\/[^/]+:(stream)?rawpredict$/,
		{ provider: PROVIDERS.anthropic, format: anthropic },
	],
	[/:(stream)?generatecontent$/, { provider: google, format: gemini }],
	[/:counttokens$/, { provider: google, format: gemini, maskOnly }],
	[
		/:(embedcontent|batchembedcontents)$|embedding[^/]*:predict$/,
		{ provider: google, format: embeddings, maskOnly },
	],
	[/\/model\/.+\/converse(-stream)?$/, { provider: PROVIDERS.bedrock, format: bedrock }],
	[/\/model\/.+\/count-tokens$/, { provider: PROVIDERS.bedrock, format: bedrock, maskOnly }],
	[/\/model\/.*embed.*\/invoke$/, { provider: PROVIDERS.bedrock, format: embeddings, maskOnly }],
];

// What a model once answered could be read back here, calls that we withheld included.
const STORED_OUTPUT =
	/\/(responses|chat\/completions|conversations|interactions|threads|tasks)(\/|$)|\/batches\/.+|\/files\/.+(\/content|:download)$/;

/** A path as lenient servers read it, so that no other spelling of a route escapes. */
export function plainPath({ pathname }: URL): string {
	return pathname
		.replace(/%([0-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
		.replace(/;[^/]*/g, '')
		.replace(/[/\\]+/g, '/')
		.replace(/\/$/, '')
		.toLowerCase();
}

export function routeOf(path: string, headers: IncomingHttpHeaders, url: URL): Route {
	return (
		ROUTES.find(([pattern]) => pattern.test(path))?.[1] ?? { provider: guess(path, headers, url) }
	);
}

export function readsStoredOutput(path: string): boolean {
	return STORED_OUTPUT.test(path);
}

/** `/v1/models` belongs to three providers. Their clients differ in their headers. */
function guess(path: string, headers: IncomingHttpHeaders, url: URL): Provider {
	if (path.includes('/.well-known/agent')) return PROVIDERS.a2a;
	if (headers['anthropic-version'] || headers['x-api-key']) return PROVIDERS.anthropic;
	if (headers['x-goog-api-key'] || url.searchParams.has('key')) return google;
	if (/^\/v1(beta|alpha)/.test(path)) return google;
	if (headers['x-amz-date'] || path.startsWith('/model/')) return PROVIDERS.bedrock;
	return /^\/api\/(?!v1\/)/.test(path) ? PROVIDERS.ollama : openai;
}
