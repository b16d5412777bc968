import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import axios from 'axios';
import type { Transport, TransportReply } from '../transport';

const httpAgent = new HttpAgent({ keepAlive: true });
const verifying = new HttpsAgent({ keepAlive: true });
const trusting = new HttpsAgent({ keepAlive: true, rejectUnauthorized: false });

export function axiosTransport(allowUnauthorizedCerts: boolean): Transport {
	return async ({ method, url, headers, body, timeoutMs }) => {
		const reply = await axios.request<string>({
			method,
			url,
			headers,
			data: body,
			timeout: timeoutMs,
			maxRedirects: 0,
			responseType: 'text',
			validateStatus: null,
			httpAgent,
			httpsAgent: allowUnauthorizedCerts ? trusting : verifying,
		});
		return {
			status: reply.status,
			headers: { ...reply.headers } as TransportReply['headers'],
			body: reply.data,
		};
	};
}
