import { AwsV4Signer } from 'aws4fetch';

import { ProxyError } from '../proxy-error';
import type { Environment, Signer } from '../upstreams';

export function awsSigner(region: string, env: Environment): Signer {
	const cache = new Map<string, ArrayBuffer>();
	return async ({ method, url, headers, body }) => {
		const accessKeyId = env.AWS_ACCESS_KEY_ID?.trim();
		const secretAccessKey = env.AWS_SECRET_ACCESS_KEY?.trim();
		if (!accessKeyId || !secretAccessKey) {
			throw new ProxyError(
				403,
				"Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the proxy's environment.",
			);
		}
		const sessionToken = env.AWS_SESSION_TOKEN?.trim() || undefined;
		const credentials = { accessKeyId, secretAccessKey, sessionToken };
		const request = { method, url: url.href, body, service: 'bedrock', region, cache };
		const signed = await new AwsV4Signer({ ...request, ...credentials }).sign();
		Object.assign(headers, Object.fromEntries(signed.headers));
	};
}
