export interface TransportRequest {
	method: 'GET' | 'POST';
	url: string;
	headers: Record<string, string>;
	/** JSON, as bytes: given text, axios would parse all of it to see whether it is JSON. */
	body?: Buffer;
	timeoutMs: number;
}

export interface TransportReply {
	status: number;
	headers: Record<string, string | undefined>;
	body: string;
}

/** Makes one HTTP request. It resolves for any status, and rejects only when no reply came. */
export type Transport = (request: TransportRequest) => Promise<TransportReply>;
