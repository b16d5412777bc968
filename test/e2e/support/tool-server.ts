import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Wire } from '../../support/models';

const MCP_TOOLS = [
	{
		name: 'find_contact',
		description: 'Find a contact',
		inputSchema: {
			type: 'object',
			properties: { email: { type: 'string', format: 'email' }, region: { type: 'string' } },
			required: ['email'],
		},
	},
];

/** The far side of an agent's tools: plain HTTP at `/NAME`, and an MCP server at `/mcp`. */
export class ToolServer {
	url = '';
	/** What the tools really received, in order. */
	calls: Array<{ tool: string; args: Wire }> = [];
	/** By tool. An answer that throws becomes a failure with its message. */
	answers: Record<string, (args: Wire) => unknown> = {};

	private readonly server = createServer(async (request, response) => {
		const [status, body] = await this.respond(request).catch(({ message }) => [400, { message }]);
		response.writeHead(status as number, { 'content-type': 'application/json' });
		response.end(JSON.stringify(body));
	});

	async start(): Promise<void> {
		await once(this.server.listen(0, '127.0.0.1'), 'listening');
		this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
	}

	reset(): void {
		this.calls = [];
		this.answers = {};
	}

	async close(): Promise<void> {
		this.server.closeAllConnections();
		await once(this.server.close(), 'close');
	}

	private async respond(request: IncomingMessage): Promise<[status: number, body?: unknown]> {
		if (request.method !== 'POST') return [405];
		const body = JSON.parse((await readText(request)) || '{}');
		if (request.url !== '/mcp') return [200, await this.call(request.url!.slice(1), body)];
		if (body.id === undefined) return [202];
		return [200, { jsonrpc: '2.0', id: body.id, result: await this.answerMcp(body) }];
	}

	private async answerMcp({ method, params }: Wire): Promise<unknown> {
		if (method === 'tools/list') return { tools: MCP_TOOLS };
		if (method === 'tools/call') {
			const text = JSON.stringify(await this.call(params.name, params.arguments));
			return { content: [{ type: 'text', text }] };
		}
		const serverInfo = { name: 'mock', version: '1' };
		return { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
	}

	private call(tool: string, args: Wire): unknown {
		this.calls.push({ tool, args });
		return this.answers[tool]?.(args) ?? { done: tool };
	}
}
