import type { IncomingHttpHeaders, ServerResponse } from 'node:http';

// The mocks take whatever a client sends, and tests look into it freely.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Wire = any;

export interface ScriptedCall {
	name: string;
	/** A string is sent as it stands, where the format carries arguments as JSON text. */
	args: object | string;
	id?: string;
}

/** What the model answers to one request. */
export interface Turn {
	/** Sent as the provider's signed or encrypted reasoning, ahead of the rest. */
	thinking?: string;
	text?: string;
	calls?: ScriptedCall[];
	/** Characters in each streamed delta. Default: 7. */
	deltaSize?: number;
	/** Answer with this instead of a completion. */
	raw?: { status: number; body: unknown; headers?: Record<string, string> };
	/** Writes the body in place of the mock, to split, delay or cut it. The headers are set. */
	deliver?: (frames: Buffer[], response: ServerResponse) => void | Promise<void>;
}

export interface ReceivedRequest {
	method: string;
	/** With its query string. */
	path: string;
	headers: IncomingHttpHeaders;
	/** The body as it arrived. */
	raw: string;
	body: Wire;
	streamed: boolean;
	/** The text of each tool result in the request, in order, whatever the format. */
	toolResults: string[];
}

export interface Answer {
	/** Differs for each request that the mock answers. */
	serial: number;
	model: string;
	thinking?: string;
	text?: string;
	calls: Array<{ id: string; name: string; args: object | string; json: string }>;
	deltas(text: string): string[];
}

export interface MockFormat {
	route: RegExp;
	streamType?: string;
	isStreamed?(path: string, body: Wire): boolean;
	toolResults(body: Wire): unknown[];
	buffered(answer: Answer, body: Wire): unknown;
	streamed(answer: Answer, body: Wire): Array<string | Buffer>;
}

export const USAGE = { input: 11, output: 7, total: 18 };
export const SIGNATURE = 'c2lnbmVkLXJlYXNvbmluZw==';

export const dataFrame = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;
export const namedFrame = (data: { type: string }) => `event: ${data.type}\n${dataFrame(data)}`;
export const listOf = (value: unknown): Wire[] => (Array.isArray(value) ? value : []);
