import type { JsonObject } from '../common/json';
import type { ProxyError } from './proxy-error';
import type { Frame } from './wire/framing';

export interface Provider {
	/** The upstream that serves it, unless the key or `proxy.json` chooses another. */
	upstream: string;
	/** Where a real key goes, if not where the client put its own. */
	keyHeader?: string;
	/** The error as a reply's body, or as a stream's last frame. */
	error(error: ProxyError, request?: JsonObject): Frame;
	errorHeaders?(error: ProxyError): Record<string, string>;
	/** Sent while a call waits for review. Gemini's clients cannot read one. */
	keepAlive?: string;
}

const ERROR_NAMES = {
	400: ['invalid_request_error', 'INVALID_ARGUMENT', 'ValidationException'],
	401: ['authentication_error', 'UNAUTHENTICATED', 'UnrecognizedClientException'],
	403: ['permission_error', 'PERMISSION_DENIED', 'AccessDeniedException'],
	413: ['request_too_large', 'INVALID_ARGUMENT', 'ValidationException'],
	500: ['api_error', 'UNAVAILABLE', 'InternalServerException'],
};

function namesOf({ status }: ProxyError): { type: string; google: string; aws: string } {
	const known = status in ERROR_NAMES ? status : status < 500 ? 400 : 500;
	const [type, google, aws] = ERROR_NAMES[known as keyof typeof ERROR_NAMES];
	return { type, google, aws };
}

// JSON-RPC leaves this code to the server.
const SERVER_ERROR = -32000;

export const PROVIDERS = {
	openai: {
		upstream: 'openai',
		keepAlive: ': waiting\n\n',
		error(error) {
			const { message } = error;
			return {
				data: { error: { message, type: namesOf(error).type, param: null, code: 'a2a_firewall' } },
			};
		},
	},
	anthropic: {
		upstream: 'anthropic',
		keyHeader: 'x-api-key',
		keepAlive: 'event: ping\ndata: {"type":"ping"}\n\n',
		error: (error) => ({
			event: 'error',
			data: { type: 'error', error: { type: namesOf(error).type, message: error.message } },
		}),
	},
	google: {
		upstream: 'google',
		keyHeader: 'x-goog-api-key',
		error: (error) => ({
			data: {
				error: { code: error.status, message: error.message, status: namesOf(error).google },
			},
		}),
	},
	bedrock: {
		upstream: 'bedrock',
		error: ({ message }) => ({
			event: 'modelStreamErrorException',
			isException: true,
			data: { message },
		}),
		errorHeaders: (error) => ({ 'x-amzn-errortype': namesOf(error).aws }),
	},
	ollama: {
		upstream: 'ollama',
		error: ({ message }) => ({ data: { error: message } }),
	},
	a2a: {
		upstream: 'a2a',
		error: ({ message }, request) => ({
			data: { jsonrpc: '2.0', id: request?.id ?? null, error: { code: SERVER_ERROR, message } },
		}),
	},
} satisfies Record<string, Provider>;
