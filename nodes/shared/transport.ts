import type { ICredentialTestFunctions } from 'n8n-workflow';
import type { Transport } from '../../src/client/transport';
import type { NodeContext } from './engine';

type Reply = Awaited<ReturnType<Transport>>;

interface HelperResponse {
	statusCode: number;
	headers: Reply['headers'];
	body?: string;
}

function toReply({ statusCode, headers, body = '' }: HelperResponse): Reply {
	return { status: statusCode, headers, body };
}

/** Sends through n8n's request helper, so that n8n's proxy and network settings apply. */
export function nodeTransport(context: NodeContext, skipCertificateCheck: boolean): Transport {
	return async ({ timeoutMs, headers, ...request }) =>
		toReply(
			await context.helpers.httpRequest({
				...request,
				headers: { ...headers },
				timeout: timeoutMs,
				encoding: 'text',
				returnFullResponse: true,
				ignoreHttpStatusErrors: true,
				disableFollowRedirect: true,
				skipSslCertificateValidation: skipCertificateCheck,
			}),
		);
}

/** A credential test is given only n8n's older helper. */
export function credentialTestTransport(
	context: ICredentialTestFunctions,
	skipCertificateCheck: boolean,
): Transport {
	return async ({ timeoutMs, body, ...request }) =>
		toReply(
			await context.helpers.request({
				...request,
				timeout: timeoutMs,
				body: body?.toString(),
				json: false,
				resolveWithFullResponse: true,
				simple: false,
				followRedirect: false,
				rejectUnauthorized: !skipCertificateCheck,
			}),
		);
}
